//! The view's end of the line to a runner.

use std::sync::Arc;

use crate::runner::{Interest, Request, Snapshot};

/// The number of a request. Until a snapshot shows its effect, the view shows what it expects that to be.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sent(pub(super) u64);

pub(super) struct Connection {
    pub snapshot: Arc<Snapshot>,
    unsent: Vec<Request>,
    last: Sent,
    /// What the runner has been asked to show, until it answers.
    asked_for: Option<Interest>,
}

impl Connection {
    pub fn new(snapshot: Snapshot) -> Self {
        Self {
            last: Sent(snapshot.requests_done),
            snapshot: snapshot.into(),
            unsent: Vec::new(),
            asked_for: None,
        }
    }

    pub fn send(&mut self, request: Request) -> Sent {
        self.unsent.push(request);
        self.last.0 += 1;
        self.last
    }

    pub fn has_done(&self, request: Sent) -> bool {
        self.snapshot.requests_done >= request.0
    }

    /// Asks for one snapshot at a time, so that a runner makes no more than are drawn.
    pub fn ask_for(&mut self, interest: Interest) {
        if self.asked_for.as_ref() != Some(&interest) {
            self.asked_for = Some(interest.clone());
            self.send(Request::Show(interest));
        }
    }

    pub fn receive(&mut self, snapshot: Box<Snapshot>) {
        (self.snapshot, self.asked_for) = (snapshot.into(), None);
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.unsent)
    }
}
