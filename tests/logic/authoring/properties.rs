//! Authoring under any order of clicks, lost, late and refused answers, reloads, closed tabs and a colleague's work.

use std::collections::HashMap;

use api::call::Method;
use futures::FutureExt;
use model::authoring::{
    deploy::{DeployOutcome, DeployPlan},
    editor::{Saving, Status},
    meant::DraftPlace,
    publish::PublishOutcome,
};
use proptest::prelude::*;
use serde_json::Value;

use super::{
    server::{Fate, agent_saying, prompt_of},
    world::{Departure, World},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Button {
    Save,
    Discard,
    Publish,
    Deploy,
}

#[derive(Clone, Debug)]
enum Step {
    Type,
    Revert,
    KeepMine,
    Pick(u32),
    Save(Fate),
    Discard(Fate),
    Publish(Fate, &'static str),
    Deploy(Fate, u32),
    Focus,
    CheckAgain,
    CloseDialogs,
    Dismiss,
    Reload,
    CloseTab,
    Wait(i64),
    ReadsFail(bool),
    ConsoleSaves,
    ConsoleBeginsAnew,
    ConsoleDiscards,
    ColleaguePublishes,
    ColleagueDeploys(u32),
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    use Fate::*;
    let fates =
        vec![Answered, Answered, Slow(9_000), Slow(50_000), Lost(0), Lost(408), Lost(429), Late(8_000), Late(70_000)];
    let fate = || prop::sample::select([fates.clone(), vec![Dropped(0), Dropped(403), Dropped(429)]].concat());
    let plain = vec![
        Step::Revert,
        Step::KeepMine,
        Step::Focus,
        Step::Focus,
        Step::CheckAgain,
        Step::CloseDialogs,
        Step::Dismiss,
        Step::Reload,
        Step::CloseTab,
        Step::ConsoleSaves,
        Step::ConsoleBeginsAnew,
        Step::ConsoleBeginsAnew,
        Step::ConsoleDiscards,
        Step::ColleaguePublishes,
    ];
    let step = prop_oneof![
        12 => prop::sample::select(plain),
        4 => Just(Step::Type),
        1 => (5..8u32).prop_map(Step::Pick),
        4 => fate().prop_map(Step::Save),
        1 => fate().prop_map(Step::Discard),
        5 => (fate(), prop::sample::select(vec!["Fix", "Fix", ""])).prop_map(|(fate, text)| Step::Publish(fate, text)),
        3 => (fate(), 5..10u32).prop_map(|(fate, to)| Step::Deploy(fate, to)),
        1 => (5..8u32).prop_map(Step::ColleagueDeploys),
        5 => prop::sample::select(vec![3_000, 30_000, 700_000]).prop_map(Step::Wait),
        2 => prop::bool::weighted(0.3).prop_map(Step::ReadsFail),
    ];
    prop::collection::vec(step, 0..50)
}

/// What the operator has done and seen, which the engine's writes and claims are held against.
struct Operator {
    world: World,
    texts_made: usize,
    /// The latest click on each button, with the request that it has led to.
    clicks: HashMap<Button, Option<Departure>>,
    departures_checked: usize,
    /// The prompts that were on screen at a click, or that the operator typed.
    known_prompts: Vec<String>,
    typed: Option<String>,
    /// The prompt and the comment of the latest click on Publish.
    wanted: (String, String),
    /// The publishes that have left, and that the tab has not reported as a revision.
    unreported: Vec<Departure>,
    deploy_reports_checked: Vec<model::authoring::deploy::DeployReport>,
}

fn button_of(departure: &Departure) -> Button {
    match departure.asked.method {
        Method::Put => Button::Save,
        Method::Delete => Button::Discard,
        _ if departure.asked.path.ends_with(":deploy") => Button::Deploy,
        _ => Button::Publish,
    }
}

fn prompt_and_comment(payload: &Value) -> (String, String) {
    (prompt_of(payload).into(), payload["comment"].as_str().unwrap_or_default().into())
}

impl Operator {
    fn new() -> Self {
        Self {
            world: World::with_draft("first"),
            texts_made: 0,
            clicks: HashMap::new(),
            departures_checked: 0,
            known_prompts: Vec::new(),
            typed: None,
            wanted: Default::default(),
            unreported: Vec::new(),
            deploy_reports_checked: Vec::new(),
        }
    }

    fn new_text(&mut self) -> String {
        self.texts_made += 1;
        format!("text {}", self.texts_made)
    }

    fn click(&mut self, button: Button, fate: Fate, work: impl Future<Output = ()> + 'static) {
        self.clicks.insert(button, None);
        self.world.server().fates = [fate].into();
        self.world.start(work);
    }

    fn take(&mut self, step: Step) {
        let draft = self.world.page.draft.clone();
        let publisher = self.world.page.publisher.clone();
        let deployer = self.world.page.deployer.clone();
        let state = draft.state.get();
        let source = state.editor.as_ref().map(|editor| editor.source().clone());
        let base = source.as_ref().map_or(6, |source| source.base);
        let can_write = !state.is_writing && source.is_some();
        if matches!(step, Step::Save(_) | Step::Discard(_)) {
            self.known_prompts.extend(source.as_ref().map(|source| source.payload.prompt().to_owned()));
        }
        match step {
            Step::Type if can_write => {
                let text = self.new_text();
                self.known_prompts.push(text.clone());
                self.typed = Some(text.clone());
                draft.type_text(text);
            }
            Step::Revert if can_write => {
                self.typed = None;
                draft.revert();
            }
            Step::KeepMine => draft.keep_mine(),
            Step::Pick(base) => {
                draft.pick(DraftPlace::Draft(base));
                self.take(Step::Focus);
            }
            Step::Save(fate) if can_write && state.editor.is_some_and(|it| it.status() == Status::Unsaved) => {
                self.click(Button::Save, fate, async move { draft.save().map(drop).await });
            }
            Step::Discard(fate) if can_write => {
                let Some(seen) = source.and_then(|source| source.identity()) else { return };
                self.typed = None;
                self.click(Button::Discard, fate, async move { draft.discard(seen).map(drop).await });
            }
            Step::Publish(fate, comment) if publisher.state.read().activity.is_none() => {
                let reads_fail = std::mem::take(&mut self.world.server().reads_fail);
                let shown = self.world.proposal();
                self.world.server().reads_fail = reads_fail;
                let Some(shown) = shown else { return };
                self.wanted = (shown.payload.prompt().into(), comment.into());
                self.click(Button::Publish, fate, async move { publisher.publish(&shown, comment).await });
            }
            Step::Deploy(fate, to) if deployer.state.read().activity.is_none() => {
                let plan = DeployPlan { from: Some(self.world.server().deployed), to };
                if !plan.changes_nothing() {
                    self.deploy_reports_checked.clear();
                    self.click(Button::Deploy, fate, async move { deployer.deploy(plan).await });
                }
            }
            Step::Focus => self.world.start(async move { draft.read().map(drop).await }),
            Step::CheckAgain => {
                self.world.start(async move { publisher.look_again().await });
                self.world.start(async move { deployer.look_again().await });
            }
            Step::CloseDialogs => {
                publisher.acknowledge();
                deployer.acknowledge();
            }
            Step::Dismiss => {
                publisher.dismiss();
                deployer.dismiss();
            }
            Step::Reload => {
                self.world.reload();
                self.clicks.clear();
                self.take(Step::Focus);
            }
            Step::CloseTab => {
                self.world.reopen();
                self.typed = None;
                self.unreported.clear();
                self.take(Step::Reload);
            }
            Step::Wait(ms) => self.world.rig.pass(ms),
            Step::ReadsFail(fail) => self.world.server().reads_fail = fail,
            Step::ConsoleSaves => {
                let text = self.new_text();
                self.world.console_saves(base, &text);
            }
            Step::ConsoleDiscards => self.world.server().discard(base),
            Step::ConsoleBeginsAnew => {
                self.take(Step::ConsoleDiscards);
                self.take(Step::ConsoleSaves);
            }
            Step::ColleaguePublishes => {
                let text = self.new_text();
                self.world.server().publish(agent_saying(&text));
            }
            Step::ColleagueDeploys(to) if to as usize <= self.world.server().revisions.len() => {
                self.world.server().deploy(to);
            }
            _ => {}
        }
    }

    fn check_writes(&mut self) {
        let departures = self.world.departures.borrow()[self.departures_checked..].to_vec();
        self.departures_checked += departures.len();
        for departure in departures {
            let button = button_of(&departure);
            let click = self.clicks.get_mut(&button).expect("a write without a click");
            assert!(click.replace(departure.clone()).is_none(), "two writes from one click");
            match button {
                Button::Save | Button::Discard => self.check_that_nothing_unseen_is_lost(&departure),
                Button::Publish => self.check_that_it_is_no_repeat(departure),
                Button::Deploy => {}
            }
        }
    }

    fn check_that_nothing_unseen_is_lost(&self, departure: &Departure) {
        let base: u32 = departure.asked.segments()[3].parse().unwrap();
        let Some(replaced) = departure.drafts.iter().find(|draft| draft.base == base) else { return };
        let prompt = prompt_of(&replaced.payload);
        let is_published = self.world.server().revisions.iter().any(|revision| prompt_of(revision) == prompt);
        assert!(is_published || self.known_prompts.iter().any(|known| known == prompt), "{prompt} was never seen");
    }

    fn check_that_it_is_no_repeat(&mut self, departure: Departure) {
        let sent = departure.asked.json();
        assert_eq!(prompt_and_comment(&sent), self.wanted);
        for earlier in self.unreported.iter().filter(|earlier| earlier.asked.json() == sent) {
            let since = &self.world.server().revisions[earlier.revision_count..departure.revision_count];
            assert!(!since.contains(&sent), "a second revision from one intent");
        }
        if departure.fate != Fate::Dropped(403) {
            self.unreported.push(departure);
        }
    }

    fn had_no_effect(&self, button: Button) -> bool {
        self.clicks[&button].as_ref().is_none_or(|departure| matches!(departure.fate, Fate::Dropped(_)))
    }

    fn check_the_editor(&mut self) {
        let Some(editor) = self.world.page.draft.state.get().editor else { return };
        let saves = self.world.server().all_saves.clone();
        if let Status::Saved(shown) = editor.status() {
            let mut at_version = saves.iter().filter(|save| save.base == shown.base && save.version == shown.version);
            assert!(at_version.any(|save| prompt_of(&save.payload) == editor.text()), "{shown} never had this text");
        }
        if let (Saving::Failed(_), Some(Some(departure))) = (editor.saving(), self.clicks.get(&Button::Save)) {
            assert!(
                saves.iter().all(|save| save.payload != departure.asked.json()) || self.had_no_effect(Button::Save)
            );
        }
        self.typed.take_if(|typed| saves.iter().any(|save| prompt_of(&save.payload) == typed));
        assert!(self.typed.as_ref().is_none_or(|typed| *typed == editor.text()), "typed text was lost");
    }

    fn check_publishing(&mut self) {
        let state = self.world.page.publisher.state.get();
        let mut reported: Vec<u32> = state.lost.iter().filter_map(|sent| sent.revision()).collect();
        let revisions = self.world.server().revisions.clone();
        match state.outcome {
            Some(PublishOutcome::Published(revision)) => {
                assert_eq!(prompt_and_comment(&revisions[revision as usize - 1]), self.wanted);
                reported.push(revision);
            }
            Some(PublishOutcome::Failed(_) | PublishOutcome::Overtaken | PublishOutcome::HeldBack) => {
                assert!(self.had_no_effect(Button::Publish));
            }
            _ => {}
        }
        for revision in reported {
            self.unreported.retain(|sent| sent.asked.json() != revisions[revision as usize - 1]);
        }
    }

    fn check_deploys(&mut self) {
        let reports = self.world.page.deployer.state.get().reports;
        for report in reports.iter().filter(|report| !self.deploy_reports_checked.contains(report)) {
            let was_deployed = self.world.server().deploys.iter().any(|row| row["targetRevision"] == report.plan.to);
            match report.outcome {
                DeployOutcome::Deployed(_) | DeployOutcome::Replaced { .. } => assert!(was_deployed),
                DeployOutcome::NeverArrived => assert_ne!(self.world.server().deployed, report.plan.to),
                DeployOutcome::Failed { .. } => panic!("this server fails no deploy"),
                _ => assert!(self.had_no_effect(Button::Deploy), "{report:?}"),
            }
        }
        self.deploy_reports_checked = reports;
    }
}

proptest! {
    #![proptest_config(crate::seeded::cases(400))]

    #[test]
    fn every_write_has_its_click_and_loses_nothing_and_every_claim_is_true(steps in steps()) {
        let mut operator = Operator::new();
        for step in steps {
            operator.take(step);
            operator.check_writes();
            operator.check_the_editor();
            operator.check_publishing();
            operator.check_deploys();
        }
    }
}
