//! Listens to sandboxes.

use api::{error::ApiError, ids::Id, sandbox};
use model::fork::{AttemptId, Event, Response};

use super::ForkDriver;

impl ForkDriver {
    pub(super) async fn listen(self, attempt: AttemptId, session: Id) {
        let place = self.engine.place_for_a_long_request().await;
        let error = self.pass_on_frames(attempt, &session).await;
        drop(place);
        // This very task has to go on to its last line.
        if let Some(own_handle) = self.streams.borrow_mut().remove(&attempt) {
            own_handle.forget();
        }
        self.dispatch(Event::Response(attempt, Response::StreamLost(error)));
    }

    pub(super) fn make_way_for_waiting_tabs(&self) {
        let driver = self.clone();
        self.engine.spawn(async move {
            if driver.engine.is_a_place_awaited().await {
                driver.dispatch(Event::StreamsWanted);
            }
        });
    }

    /// It ends only with an error, since a sandbox's stream has no natural end.
    async fn pass_on_frames(&self, attempt: AttemptId, session: &Id) -> ApiError {
        let mut stream = match self.engine.client().stream(sandbox::stream(session)).await {
            Ok(stream) => stream,
            Err(error) => return error,
        };
        self.dispatch(Event::Response(attempt, Response::StreamOpened));
        loop {
            match stream.next().await {
                Ok(frame) => self.dispatch(Event::Response(attempt, Response::Frame(frame))),
                Err(error) => return error,
            }
        }
    }
}
