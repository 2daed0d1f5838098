//! The thread that steps a playback. It receives commands and sends back snapshots; the window never blocks on it.

use super::clock::Speed;
use super::playback::{Playback, Progress};
use super::playback_command::PlaybackCommand;
use super::snapshot::Snapshot;
use crate::workbench::Timeline;
use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

enum Message {
    Command(PlaybackCommand),
    /// The real s since the last frame. It also requests a snapshot.
    Frame(f64, Speed),
    Query(Box<dyn FnOnce(&Timeline) + Send>),
    /// Answered once all work is done and published.
    #[cfg(test)]
    Flush(Sender<()>),
}

struct Update {
    snapshot: Snapshot,
    /// How many commands were executed since the last update.
    commands: usize,
    progress: Progress,
}

/// The window's handle to the thread. Dropping it ends the thread after the current tick.
pub(super) struct Stepper {
    pub shown: Snapshot,
    /// Summed over the updates, until it is taken.
    pub progress: Progress,
    /// Commands sent but not yet in a snapshot. They are predicted again on each new one.
    unconfirmed: VecDeque<PlaybackCommand>,
    messages: Sender<Message>,
    updates: Receiver<Update>,
}

impl Stepper {
    pub fn start(playback: Playback) -> Self {
        let ((messages, inbox), (outbox, updates)) = (channel(), channel());
        let shown = playback.snapshot();
        let worker = Worker { playback, outbox, commands: 0, has_changed: false, frames_waiting: 0 };
        std::thread::spawn(move || worker.run(&inbox));
        Self { shown, progress: Progress::default(), unconfirmed: VecDeque::new(), messages, updates }
    }

    fn post(&self, message: Message) {
        // It fails only if the thread has panicked, which `receive` passes on.
        let _ = self.messages.send(message);
    }

    pub fn send(&mut self, command: PlaybackCommand) {
        self.post(Message::Command(command.clone()));
        self.shown.predict(&command);
        self.unconfirmed.push_back(command);
    }

    /// Call once a frame, even while paused. The ticks for `elapsed` real seconds run while the frame is drawn.
    pub fn advance(&self, elapsed: f64, speed: Speed) {
        self.post(Message::Frame(elapsed, speed));
    }

    /// Runs `read` on the stepping thread, between two ticks and after all commands sent so far.
    pub fn query<T: Send + 'static>(&self, read: impl FnOnce(&Timeline) -> T + Send + 'static) -> Receiver<T> {
        let (answer, answered) = channel();
        self.post(Message::Query(Box::new(move |timeline| drop(answer.send(read(timeline))))));
        answered
    }

    /// Shows the newest snapshot, if one has come.
    pub fn receive(&mut self) {
        let mut newest = None;
        loop {
            match self.updates.try_recv() {
                Ok(update) => {
                    debug_assert!(update.commands <= self.unconfirmed.len(), "each command is confirmed once");
                    self.unconfirmed.drain(..update.commands);
                    self.progress.add(update.progress);
                    newest = Some(update.snapshot);
                }
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => panic!("the stepping thread has panicked"),
            }
        }
        if let Some(snapshot) = newest {
            self.shown = snapshot;
            self.unconfirmed.iter().for_each(|command| self.shown.predict(command));
        }
    }

    /// Blocks until the thread has done all its work and published a snapshot.
    #[cfg(test)]
    pub fn flush(&self) {
        let (answer, answered) = channel();
        self.post(Message::Flush(answer));
        answered.recv().unwrap();
    }
}

/// The state that the thread owns.
struct Worker {
    playback: Playback,
    outbox: Sender<Update>,
    /// This field and the next two count from the last update.
    commands: usize,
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
            // Drain the queue before handling any, or a stream of slow commands could starve the snapshots.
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

    /// A snapshot clones the world, so about one is sent per frame: when the frame's ticks are done or, if they take
    /// too long, when the next frame begins.
    fn publish_if_wanted(&mut self) {
        if self.has_changed && self.frames_waiting > u32::from(!self.playback.is_caught_up()) {
            self.publish();
        }
    }

    fn handle(&mut self, message: Message) {
        match message {
            Message::Command(command) => {
                self.playback.execute(command);
                (self.commands, self.has_changed) = (self.commands + 1, true);
            }
            Message::Frame(elapsed, speed) => {
                self.playback.clock.advance(elapsed, speed);
                // The interpolation lag changes even when no tick is due, as in slow motion.
                self.has_changed |= self.playback.is_caught_up() && !self.playback.clock.is_paused();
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
        // It fails only if the `Stepper` was dropped, and `run` then sees the inbox disconnect.
        let _ = self.outbox.send(Update { snapshot, commands: self.commands, progress });
        (self.commands, self.has_changed, self.frames_waiting) = (0, false, u32::from(!self.playback.is_caught_up()));
    }
}

#[cfg(test)]
mod tests;
