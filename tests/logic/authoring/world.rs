//! An operator's tab, the simulated server, and the network between them.

use std::{
    cell::{RefCell, RefMut},
    rc::Rc,
};

use api::{call::Method, clock::Clock, drafts::DraftVersion, ids::Id};
use engine::{
    authoring_store::AuthoringStore,
    deploying::Deployer,
    drafts::{AgentDraft, ListedDraft, NotDiscarded, read_playable, read_versions},
    publishing::{Publisher, read_proposal},
};
use futures::{FutureExt, task::LocalSpawnExt};
use model::{
    authoring::{
        deploy::{DeployOutcome, DeployPlan},
        editor::Editor,
        meant::PlayableDraft,
        proposal::Proposal,
        publish::PublishOutcome,
    },
    cases::Versions,
};

use super::server::{Fate, Server, agent_saying, failure};
use crate::rig::{
    Rig, Tab,
    http::{Asked, status},
    store::MemoryStore,
};

/// A write as it left, with the server as it was at that moment.
#[derive(Clone, Debug)]
pub struct Departure {
    pub asked: Asked,
    pub fate: Fate,
    pub drafts: Vec<super::server::StoredDraft>,
    pub revision_count: usize,
}

pub struct World {
    pub rig: Rig,
    server: Rc<RefCell<Server>>,
    pub departures: Rc<RefCell<Vec<Departure>>>,
    pub page: Page,
}

/// What one load of the page has.
pub struct Page {
    pub tab: Tab,
    pub store: AuthoringStore,
    pub draft: AgentDraft,
    pub publisher: Publisher,
    pub deployer: Deployer,
}

pub fn agent() -> Id {
    "support".into()
}

fn load(
    rig: &Rig,
    server: &Rc<RefCell<Server>>,
    departures: &Rc<RefCell<Vec<Departure>>>,
    tab_store: Rc<MemoryStore>,
) -> Page {
    let server = server.clone();
    let departures = departures.clone();
    let clock = rig.clock.clone();
    let spawner = rig.spawner.clone();
    let serve = move |asked: Asked| {
        if asked.method == Method::Get {
            return futures::future::ready(server.borrow().read(&asked)).boxed_local();
        }
        // A preview saves nothing.
        if asked.path.ends_with(":previewSystemBlocks") {
            return async { status(404) }.boxed_local();
        }
        let fate = server.borrow_mut().fates.pop_front().unwrap_or(Fate::Answered);
        let drafts = server.borrow().drafts.clone();
        let revision_count = server.borrow().revisions.len();
        departures.borrow_mut().push(Departure { asked: asked.clone(), fate, drafts, revision_count });
        let later = |ms: u32| {
            let server = server.clone();
            let asked = asked.clone();
            let (send, answer) = futures::channel::oneshot::channel();
            spawner
                .spawn_local(clock.sleep(ms).map(move |()| drop(send.send(server.borrow_mut().write(&asked)))))
                .unwrap();
            answer.map(Result::unwrap)
        };
        let answer = match fate {
            Fate::Slow(ms) => return later(ms).boxed_local(),
            Fate::Answered => server.borrow_mut().write(&asked),
            Fate::Lost(code) => server.borrow_mut().write(&asked).and(failure(code)),
            Fate::Late(ms) => {
                drop(later(ms));
                status(504)
            }
            Fate::Dropped(code) => failure(code),
        };
        futures::future::ready(answer).boxed_local()
    };
    let tab = rig.open_tab(rig.connection(serve), tab_store);
    let store = AuthoringStore::open(tab.engine.clone());
    Page {
        draft: AgentDraft::new(&store, &agent()),
        publisher: Publisher::new(&store, &agent()),
        deployer: Deployer::new(&store, &agent()),
        store,
        tab,
    }
}

impl World {
    /// Revision 6 is deployed, and there is no draft.
    pub fn new() -> Self {
        let rig = Rig::new();
        let server = Rc::new(RefCell::new(Server::new()));
        let departures = Rc::default();
        let page = load(&rig, &server, &departures, Rc::default());
        let world = Self { rig, server, departures, page };
        world.read();
        world
    }

    /// The editor has version 1 of a draft on revision 6.
    pub fn with_draft(prompt: &str) -> Self {
        let world = Self::new();
        world.console_saves(6, prompt);
        world.read();
        world
    }

    pub fn server(&self) -> RefMut<'_, Server> {
        self.server.borrow_mut()
    }

    pub fn next_write(&self, fate: Fate) -> &Self {
        self.server().fates.push_back(fate);
        self
    }

    pub fn console_saves(&self, base: u32, prompt: &str) {
        self.server().save(base, agent_saying(prompt));
    }

    /// Discards the draft on revision 6, and begins another at version 1.
    pub fn console_begins_anew(&self, prompt: &str) {
        self.server().discard(6);
        self.console_saves(6, prompt);
    }

    pub fn reload(&mut self) {
        self.page = load(&self.rig, &self.server, &self.departures, self.page.tab.store.clone());
    }

    /// Closes the tab, and opens another.
    pub fn reopen(&mut self) {
        self.page = load(&self.rig, &self.server, &self.departures, Rc::default());
    }

    /// Each write that has left, such as `PUT 6/draft`.
    pub fn writes(&self) -> Vec<String> {
        let name = |Departure { asked, .. }: &Departure| {
            let path = asked.path.trim_start_matches("/agents/support/revisions").trim_start_matches('/');
            format!("{:?} {path}", asked.method)
                .to_uppercase()
                .trim()
                .replace("DRAFT", "draft")
                .replace("DEPLOY", "deploy")
        };
        self.departures.borrow().iter().map(name).collect()
    }

    pub fn read(&self) -> Vec<ListedDraft> {
        let draft = self.page.draft.clone();
        self.rig.finish(async move { draft.read().await }).unwrap()
    }

    pub fn editor(&self) -> Editor {
        self.page.draft.state.get().editor.unwrap()
    }

    pub fn type_and_save(&self, text: &str) -> bool {
        self.page.draft.type_text(text.into());
        self.save()
    }

    pub fn save(&self) -> bool {
        let draft = self.page.draft.clone();
        self.rig.finish(async move { draft.save().await })
    }

    pub fn discard(&self) -> Result<(), NotDiscarded> {
        let draft = self.page.draft.clone();
        let seen = self.editor().source().identity().unwrap();
        self.rig.finish(async move { draft.discard(seen).await })
    }

    pub fn proposal(&self) -> Option<Proposal> {
        let engine = self.page.tab.engine.clone();
        self.rig.finish(async move { read_proposal(engine.client(), &engine.tab, &agent()).await }).unwrap()
    }

    pub fn versions(&self) -> Versions {
        let engine = self.page.tab.engine.clone();
        self.rig.finish(async move { read_versions(engine.client(), &engine.tab, &agent()).await }).unwrap()
    }

    pub fn playable(&self, known: Option<DraftVersion>) -> PlayableDraft {
        let engine = self.page.tab.engine.clone();
        let read = async move { read_playable(engine.client(), &engine.tab, &agent(), &"s1".into(), known).await };
        self.rig.finish(read).unwrap()
    }

    /// The draft of the editor, which has to be that of Publish and of a run of cases too.
    #[track_caller]
    pub fn meant(&self) -> Option<DraftVersion> {
        self.read();
        let in_editor = self.editor().source().identity();
        assert_eq!(self.proposal().map(|proposal| proposal.draft), in_editor);
        let versions = self.versions();
        assert_eq!(versions.draft.zip(versions.draft_digest), in_editor.map(|draft| (draft.version, draft.digest)));
        versions.draft
    }

    /// Opens the dialog, and clicks.
    pub fn publish(&self, comment: &str) -> Option<PublishOutcome> {
        self.publish_as_shown(self.proposal().unwrap(), comment)
    }

    pub fn publish_as_shown(&self, proposal: Proposal, comment: &str) -> Option<PublishOutcome> {
        let publisher = self.page.publisher.clone();
        let comment = comment.to_owned();
        self.rig.finish(async move { publisher.publish(&proposal, &comment).await });
        self.page.publisher.state.get().outcome
    }

    pub fn deploy(&self, from: u32, to: u32) -> Vec<DeployOutcome> {
        let deployer = self.page.deployer.clone();
        self.rig.finish(async move { deployer.deploy(DeployPlan { from: Some(from), to }).await });
        self.deploy_outcomes()
    }

    pub fn deploy_outcomes(&self) -> Vec<DeployOutcome> {
        self.page.deployer.state.get().reports.into_iter().map(|report| report.outcome).collect()
    }

    /// Check again, on both notices.
    pub fn look_again(&self) {
        let publisher = self.page.publisher.clone();
        let deployer = self.page.deployer.clone();
        self.rig.finish(async move {
            publisher.look_again().await;
            deployer.look_again().await;
        });
    }

    /// Starts work in the tab, and leaves it under way.
    pub fn start(&self, work: impl Future<Output = ()> + 'static) {
        self.page.tab.engine.spawn(work);
        self.rig.pass(0);
    }
}
