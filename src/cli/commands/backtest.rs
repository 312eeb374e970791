//! `retake backtest`

use api::clock::server_time;
use engine::{
    backtest::{BacktestOrder, BacktestRunner, count_turns},
    cases::read_run_price,
};
use model::{
    backtest::{BacktestSummary, RunEstimate, SampleScope, WHAT_IS_REAL},
    format::{count, counted},
};

use crate::{
    arguments::BacktestArguments,
    exit::{CannotStart, Exit},
    job::{Job, Tried},
    output::Output,
    progress::Headway,
    report,
    settings::ApiSettings,
};

pub async fn run(asked: &BacktestArguments, settings: &ApiSettings, output: &Output) -> Result<Exit, CannotStart> {
    let tried = Tried::read(&asked.candidate)?;
    asked.reports.check(&asked.candidate.prompt)?;

    let job = Job::new(settings, &asked.limits, output)?;
    let runner = BacktestRunner::open(job.engine.clone(), asked.agent.clone());
    let refusal = job.signal.unless(play(&job, asked, &tried, &runner, output)).await.and_then(Result::err);
    runner.end();
    let ending = job.end().await;

    let run = runner.run.get();
    Ok(report::of_backtest(&asked.agent, &run, &tried).deliver(refusal, ending, &asked.reports, output))
}

async fn play(
    job: &Job<'_>,
    asked: &BacktestArguments,
    tried: &Tried,
    runner: &BacktestRunner,
    output: &Output,
) -> Result<(), CannotStart> {
    let BacktestArguments { agent, turns, seed, .. } = asked;
    let health = job.begin().await?;
    let deployed = job.check(agent).await?;
    runner.draft_choice.set(job.draft_for(agent, tried, &health).await?);
    let price = read_run_price(job.engine.client(), agent).await.ok().flatten();
    output.status(&format!("Replaying up to {} of {agent}. {}", counted(*turns, "real turn"), tried.sides(deployed)));
    let scope = SampleScope::new(&asked.range.query(), asked.skip_hand_offs);
    let window = scope.window(server_time(job.engine.clock.now()))?;
    let turns_by =
        async |revision: Option<u32>| count_turns(job.engine.client(), agent, window, revision).await.ok().flatten();
    output.status(
        &RunEstimate::of(*turns, None, Some(deployed), turns_by(None).await, turns_by(Some(deployed)).await)
            .sentences(price),
    );
    output.status(&WHAT_IS_REAL.join(" "));

    let order = BacktestOrder {
        window,
        scope,
        turns: *turns,
        seed: *seed,
        // A machine that runs jobs for months would otherwise replay the same old turns, whatever --range says.
        keeps_sample: false,
        may_read_traces: health.allows("traces:read"),
    };
    job.play(runner, order, price, 0.0, || headway(runner, *turns)).await
}

fn headway(runner: &BacktestRunner, wanted: usize) -> Headway {
    let summary = BacktestSummary::of(&runner.run.read());
    if summary.total() > 0 {
        return Headway { done: summary.decided(), total: summary.total(), text: summary.progress() };
    }
    let found = count(runner.trials_found.get().unwrap_or(0) as u64);
    Headway {
        done: 0,
        total: wanted,
        text: format!("Drawing the sample: {found} of {} found", counted(wanted, "turn")),
    }
}
