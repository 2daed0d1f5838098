//! The thread that steps a playback. Orders go to it and snapshots come back, and no frame waits for either.

use super::clock::Speed;
use super::playback::{Order, Playback, Progress};
use super::snapshot::Snapshot;
use crate::workbench::Timeline;
use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

enum Message {
    Order(Order),
    /// So many real s have passed, and the next frame wants a snapshot.
    Frame(f64, Speed),
    Query(Box<dyn FnOnce(&Timeline) + Send>),
    /// Answered once all work is done and published.
    #[cfg(test)]
    Flush(Sender<()>),
}

struct Update {
    snapshot: Snapshot,
    /// How many orders have been carried out since the last update.
    orders: usize,
    progress: Progress,
}

/// The window's end. When it is dropped, the thread ends after its present tick.
pub(super) struct Stepper {
    pub shown: Snapshot,
    /// Summed over the updates, until it is taken.
    pub progress: Progress,
    /// Orders that the latest snapshot is too old to have had.
    unconfirmed: VecDeque<Order>,
    messages: Sender<Message>,
    updates: Receiver<Update>,
}

impl Stepper {
    pub fn start(playback: Playback) -> Self {
        let ((messages, inbox), (outbox, updates)) = (channel(), channel());
        let shown = playback.snapshot();
        let worker = Worker { playback, outbox, orders: 0, has_changed: false, frames_waiting: 0 };
        std::thread::spawn(move || worker.run(&inbox));
        Self { shown, progress: Progress::default(), unconfirmed: VecDeque::new(), messages, updates }
    }

    fn send(&self, message: Message) {
        // It fails only if the thread has panicked, which `receive` passes on.
        let _ = self.messages.send(message);
    }

    pub fn order(&mut self, order: Order) {
        self.send(Message::Order(order.clone()));
        self.shown.predict(&order);
        self.unconfirmed.push_back(order);
    }

    /// Call once a frame, even while paused. The ticks for `elapsed` real seconds run while the frame is drawn.
    pub fn advance(&self, elapsed: f64, speed: Speed) {
        self.send(Message::Frame(elapsed, speed));
    }

    /// Reads the timeline between two ticks, after the orders so far.
    pub fn query<T: Send + 'static>(&self, read: impl FnOnce(&Timeline) -> T + Send + 'static) -> Receiver<T> {
        let (answer, answered) = channel();
        self.send(Message::Query(Box::new(move |timeline| drop(answer.send(read(timeline))))));
        answered
    }

    /// Shows the newest snapshot, if one has come.
    pub fn receive(&mut self) {
        let mut newest = None;
        loop {
            match self.updates.try_recv() {
                Ok(update) => {
                    self.unconfirmed.drain(..update.orders);
                    self.progress.add(update.progress);
                    newest = Some(update.snapshot);
                }
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => panic!("the stepping thread has panicked"),
            }
        }
        if let Some(snapshot) = newest {
            self.shown = snapshot;
            self.unconfirmed.iter().for_each(|order| self.shown.predict(order));
        }
    }

    /// Waits until the next `receive` will show all that has been asked for.
    #[cfg(test)]
    pub fn flush(&self) {
        let (answer, answered) = channel();
        self.send(Message::Flush(answer));
        answered.recv().unwrap();
    }
}

/// The thread's end.
struct Worker {
    playback: Playback,
    outbox: Sender<Update>,
    /// These three are since the last update.
    orders: usize,
    has_changed: bool,
    frames_waiting: u32,
}

impl Worker {
    fn run(mut self, inbox: &Receiver<Message>) {
        loop {
            let first = if self.playback.has_work() { inbox.try_recv() } else { inbox.recv().map_err(Into::into) };
            if matches!(first, Err(TryRecvError::Disconnected)) {
                return;
            }
            // Collected first, or a stream of slow orders could hold back every snapshot.
            let messages: Vec<Message> = first.into_iter().chain(inbox.try_iter()).collect();
            messages.into_iter().for_each(|message| self.handle(message));
            self.publish_if_wanted();
            if self.playback.has_work() {
                self.playback.work();
                self.has_changed = true;
                self.publish_if_wanted();
            }
        }
    }

    /// A snapshot costs a clone, so there is about one a frame: when that frame's ticks are done or, if they take
    /// too long, when the next frame begins.
    fn publish_if_wanted(&mut self) {
        if self.has_changed && self.frames_waiting > u32::from(!self.playback.is_on_time()) {
            self.publish();
        }
    }

    fn handle(&mut self, message: Message) {
        match message {
            Message::Order(order) => {
                self.playback.carry_out(order);
                (self.orders, self.has_changed) = (self.orders + 1, true);
            }
            Message::Frame(elapsed, speed) => {
                self.playback.clock.advance(elapsed, speed);
                // In slow motion the picture moves on between ticks.
                self.has_changed |= self.playback.is_on_time() && !self.playback.clock.is_paused();
                self.frames_waiting = if self.has_changed { self.frames_waiting + 1 } else { 1 };
            }
            Message::Query(read) => {
                self.playback.finish_seeking();
                read(&self.playback.timeline);
            }
            #[cfg(test)]
            Message::Flush(answer) => {
                while self.playback.has_work() {
                    self.playback.work();
                }
                self.publish();
                answer.send(()).unwrap();
            }
        }
    }

    fn publish(&mut self) {
        let (snapshot, progress) = (self.playback.snapshot(), self.playback.take_progress());
        // It fails only if the window has let go, which the inbox tells too.
        let _ = self.outbox.send(Update { snapshot, orders: self.orders, progress });
        (self.orders, self.has_changed, self.frames_waiting) = (0, false, u32::from(!self.playback.is_on_time()));
    }
}

#[cfg(test)]
mod tests;
