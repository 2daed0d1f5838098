//! The world and its step. It sees no file, clock or window, and changes only through commands,
//! so the same commands always give the same bits. A clone of a [`World`] is a whole snapshot.

mod beams;
mod collision_mesh;
mod commands;
mod contact;
mod containment;
mod figures;
mod filter;
mod footprint;
mod hand;
mod impulse;
mod margins;
mod measure;
mod names;
mod pick;
mod recovery;
mod reload;
mod rigid;
mod shatter;
mod simd;
mod sleep;
mod soft;
mod step;
mod terrain;
mod threads;
mod trapped;
mod vehicle;
mod world;

pub(crate) use beams::{Activity, BeamCut, BeamReading, Structure};
pub(crate) use hand::GRIP_RADIUS;
pub(crate) use pick::Pick;
pub(crate) use rapier2d::prelude::RigidBodyHandle;
pub(crate) use shatter::{Shard, ShardState, Sprite};
pub(crate) use simd::Kernel;
pub(crate) use soft::{Posed, Signal};
pub(crate) use step::Phase;
pub(crate) use threads::Threads;
pub(crate) use world::{Body, Event, Object, ObjectId, World};

#[cfg(test)]
mod tests;
