//! `retake test`

use std::cell::OnceCell;

use api::ids::Id;
use engine::{
    cases::{CaseOrder, CaseRunner, DraftChoice, read_run_price},
    tools::{ToolLists, read_known_tools},
};
use model::{
    cases::{Case, KnownTools, Phase, Versions, cost},
    format::{counted, dollars},
};

use crate::{
    arguments::TestArguments,
    exit::{CannotStart, Exit},
    files::{Suite, read_suites},
    job::{Job, Tried},
    output::Output,
    progress::Headway,
    report::{self, PlayedSuite},
    settings::ApiSettings,
};

struct SuiteRun {
    suite: Suite,
    runner: CaseRunner,
    known_tools: OnceCell<KnownTools>,
}

pub async fn run(asked: &TestArguments, settings: &ApiSettings, output: &Output) -> Result<Exit, CannotStart> {
    let suites = read_suites(&asked.files, &asked.only)?;
    let tried = Tried::read(&asked.candidate)?;
    if let [first, second, ..] = suites.as_slice()
        && tried.needs_a_temporary_draft()
    {
        return Err(CannotStart(format!(
            "The files are for several agents, such as {} and {}, and a prompt or a revision belongs to one. Run each \
             agent's files on their own.",
            first.agent, second.agent
        )));
    }
    asked.reports.check(asked.files.iter().chain(&asked.candidate.prompt))?;

    let job = Job::new(settings, &asked.limits, output)?;
    let open = |suite: Suite| SuiteRun {
        runner: CaseRunner::open(job.engine.clone(), suite.agent.clone()),
        suite,
        known_tools: OnceCell::new(),
    };
    let runs: Vec<SuiteRun> = suites.into_iter().map(open).collect();
    let refusal = job.signal.unless(play(&job, asked, &tried, &runs, output)).await.and_then(Result::err);
    runs.iter().for_each(|run| run.runner.end());
    let ending = job.end().await;

    let played = runs.iter().map(|SuiteRun { suite, runner, known_tools }| PlayedSuite {
        suite,
        run: runner.run.get(),
        known_tools: known_tools.get(),
    });
    let played: Vec<PlayedSuite> = played.collect();
    Ok(report::of_cases(&played, &tried, asked.fail_on).deliver(refusal, ending, &asked.reports, output))
}

/// Every agent is checked before the first is played, so that a mistake costs nothing.
async fn play(
    job: &Job<'_>,
    asked: &TestArguments,
    tried: &Tried,
    runs: &[SuiteRun],
    output: &Output,
) -> Result<(), CannotStart> {
    let health = job.begin().await?;
    let mut all_versions = Vec::new();
    for SuiteRun { suite, runner, .. } in runs {
        let deployed = job.check(&suite.agent).await?;
        let choice = job.draft_for(&suite.agent, tried, &health).await?;
        runner.draft_choice.set(choice);
        all_versions.push((deployed, if let DraftChoice::Exactly(draft) = choice { Some(draft) } else { None }));
    }
    let mut spent = 0.0;
    for (SuiteRun { suite, runner, known_tools }, (deployed, draft)) in runs.iter().zip(all_versions) {
        let Suite { agent, cases } = suite;
        let versions = Versions::new(Some(deployed), draft);
        if let Some(known) = known_tools_for(job, agent, cases).await {
            known_tools.get_or_init(|| known);
        }
        let price = read_run_price(job.engine.client(), agent).await.ok().flatten();
        let run_count = cost::run_count(cases, asked.attempts.into(), versions);
        let likely = price.map(|price| format!(", for about {}", dollars(price.times(run_count)))).unwrap_or_default();
        output.status(&format!(
            "Running {} of {agent} in {}{likely}. {}",
            counted(cases.len(), "case"),
            counted(run_count, "real run"),
            tried.sides(deployed)
        ));
        if price.zip(asked.limits.max_cost).is_some_and(|(price, cap)| spent + price.times(run_count) > cap) {
            output.warning("That is more than --max-cost allows, so the job will likely stop before its end.");
        }

        let order = CaseOrder { cases: cases.clone(), attempts_each: asked.attempts, announced: versions };
        job.play(runner, order, price, spent, || headway(runner)).await?;
        let state = runner.run.read().state().clone();
        if state.phase != Phase::Finished {
            break;
        }
        spent += state.spending.so_far().unwrap_or(0.0);
    }
    Ok(())
}

/// They serve only to warn of a misspelt tool, so the run goes on without them.
async fn known_tools_for(job: &Job<'_>, agent: &Id, cases: &[Case]) -> Option<KnownTools> {
    cases.iter().flat_map(Case::checks).find(|check| !check.tools().is_empty())?;
    let client = job.engine.client();
    let read_kinds = async |integrations: Vec<Id>| ToolLists::default().of_integrations(client, integrations).await;
    read_known_tools(client, agent, read_kinds).await.ok()
}

fn headway(runner: &CaseRunner) -> Headway {
    let run = runner.run.read();
    let done = run.attempts_done();
    Headway { done, total: done + run.attempts_left(), text: run.attempts_in_brief() }
}
