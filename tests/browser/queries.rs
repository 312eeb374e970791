use std::{cell::RefCell, rc::Rc, sync::Arc};

use api::{agents::Health, error::ApiError};
use futures::channel::oneshot::{self, Sender};
use leptos::prelude::*;
use model::{config::Config, credentials::Credentials};
use platform::task::Latest;
use state::{
    mutation::Mutation,
    navigation::{MOST_VISITS, Navigation},
    query::{Query, QueryResult, use_query},
    session::Session,
};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::stage::{Stage, settle};

type Answer = Sender<Result<String, ApiError>>;

/// A session whose reads the test answers by hand. Nothing here makes a request.
struct World {
    owner: Owner,
    session: Session,
    navigation: Navigation,
    asked: Rc<RefCell<Vec<Answer>>>,
}

impl World {
    async fn new() -> Self {
        // Mounting anything starts Leptos's executor.
        Stage::show(|| ()).await;
        let owner = Owner::new();
        let navigation = owner.with(|| {
            provide_context(Arc::new(Config { api_base: String::new(), ..Config::default() }));
            let navigation = Navigation::start();
            provide_context(navigation);
            navigation
        });
        let session = Session::open(&owner, Credentials::demo(), Health::default());
        owner.with(|| provide_context(session));
        Self { owner, session, navigation, asked: Rc::default() }
    }

    fn query(asked: &Rc<RefCell<Vec<Answer>>>, key: &str) -> Query<String> {
        let asked = asked.clone();
        Query::new(key.into(), move |_| {
            let (answer, answered) = oneshot::channel();
            asked.borrow_mut().push(answer);
            async { answered.await.unwrap() }
        })
    }

    /// The view lasts as long as the owner that comes with it.
    async fn show(&self, key: impl Fn() -> &'static str + 'static) -> (QueryResult<String>, Owner) {
        let (view, asked) = (self.owner.child(), self.asked.clone());
        let result = view.with(|| use_query(move || Some(Self::query(&asked, key()))));
        settle().await;
        (result, view)
    }

    fn waiting(&self) -> usize {
        self.asked.borrow().iter().filter(|answer| !answer.is_canceled()).count()
    }

    async fn answer(&self, result: Result<&str, ApiError>) {
        for answer in self.asked.take() {
            let _ = answer.send(result.clone().map(String::from));
        }
        settle().await;
    }
}

fn text(result: QueryResult<String>) -> Option<String> {
    untrack(|| result.data()).map(|text| text.to_string())
}

#[wasm_bindgen_test]
async fn two_views_share_a_request_which_stops_when_both_are_gone() {
    let world = World::new().await;
    let (first, second) = (world.show(|| "/a").await, world.show(|| "/a").await);
    drop(first);
    settle().await;
    assert_eq!((world.asked.borrow().len(), world.waiting()), (1, 1));
    drop(second);
    settle().await;
    assert_eq!(world.waiting(), 0);
}

#[wasm_bindgen_test]
async fn the_latest_key_wins_and_the_old_answer_never_shows() {
    let (world, key) = (World::new().await, ArcRwSignal::new("/a"));
    let read = key.clone();
    let (result, _view) = world.show(move || read.get()).await;
    world.answer(Ok("a")).await;
    for next in ["/b", "/c"] {
        key.set(next);
        settle().await;
    }
    assert_eq!((text(result), world.waiting()), (None, 1));
    world.answer(Ok("c")).await;
    assert_eq!(text(result).unwrap(), "c");
}

#[wasm_bindgen_test]
async fn a_new_visit_shows_the_old_answer_while_it_reads_again() {
    let world = World::new().await;
    let view = world.show(|| "/a").await;
    world.answer(Ok("old")).await;
    drop(view);
    let (same_visit, view) = world.show(|| "/a").await;
    assert_eq!((text(same_visit).unwrap().as_str(), world.waiting()), ("old", 0));
    drop(view);
    world.navigation.go("#/demo/agents/next-visit");
    let (new_visit, _view) = world.show(|| "/a").await;
    assert_eq!((text(new_visit).unwrap().as_str(), world.waiting()), ("old", 1));
}

#[wasm_bindgen_test]
async fn what_back_cannot_reach_is_dropped() {
    let world = World::new().await;
    let view = world.show(|| "/a").await;
    world.answer(Ok("a")).await;
    drop(view);
    for visit in 0..MOST_VISITS {
        assert!(world.session.cache().peek(&World::query(&world.asked, "/a")).is_some());
        world.navigation.replace(&format!("#/demo/agents/agent-{visit}"));
        drop(world.show(|| "/other").await);
    }
    assert!(world.session.cache().peek(&World::query(&world.asked, "/a")).is_none());
}

#[wasm_bindgen_test]
async fn try_again_repeats_every_failed_read_and_no_other() {
    let world = World::new().await;
    let _loaded = world.show(|| "/a").await;
    world.answer(Ok("a")).await;
    let _failed = (world.show(|| "/b").await, world.show(|| "/c").await);
    world.answer(Err(ApiError::Network)).await;
    world.session.cache().retry_failed();
    settle().await;
    assert_eq!(world.waiting(), 2);
}

#[wasm_bindgen_test]
async fn a_mutation_runs_once_never_from_an_effect_and_outdates_what_it_names() {
    let world = World::new().await;
    let _views = (world.show(|| "/agents/a/drafts").await, world.show(|| "/agents/b/drafts").await);
    world.answer(Ok("before")).await;
    let (mutation, writes) = (world.owner.with(|| Mutation::new(world.session)), ArcRwSignal::new(0));
    let write = {
        let writes = writes.clone();
        move || {
            mutation.run(vec!["/agents/a/".into()], |_| {
                *writes.write() += 1;
                async { Ok(()) }
            })
        }
    };
    world.owner.with(|| Effect::new(write.clone()));
    settle().await;
    assert_eq!(writes.get_untracked(), 0);
    write();
    write();
    settle().await;
    assert_eq!((writes.get_untracked(), world.waiting()), (1, 1));
}

#[wasm_bindgen_test]
async fn a_newer_task_stops_the_older_and_leaving_stops_that_too() {
    let ((older, older_waits), (newer, newer_waits)) = (oneshot::channel::<()>(), oneshot::channel::<()>());
    let world = World::new().await;
    let latest = world.owner.with(Latest::default);
    latest.run(async { older_waits.await.unwrap() });
    latest.run(async { newer_waits.await.unwrap() });
    settle().await;
    assert_eq!((older.is_canceled(), newer.is_canceled()), (true, false));
    drop(world);
    settle().await;
    assert!(newer.is_canceled());
}
