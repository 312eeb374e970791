//! The requests that stand behind the machine's commands.

use api::{
    agents, approvals,
    client::Client,
    ids::Id,
    sandbox::{self, Sandbox},
};
use futures::future::{join, join_all};
use model::fork::{Command, Event, History, Record, Response, Side, Version};

use crate::{Engine, drafts::read_playable};

/// `None` for a command that is no request.
pub async fn perform(engine: &Engine, command: Command) -> Option<Event> {
    let Engine { writer, tab, .. } = engine;
    let client = writer.client();
    let (attempt, response) = match command {
        Command::ReadDraft { fork, agent, session } => {
            return Some(Event::Draft(fork, read_playable(client, tab, &agent, &session, None).await));
        }
        Command::Fork { attempt, agent, anchor } => {
            (attempt, Response::Forked(writer.send(sandbox::fork(&agent, anchor)).await))
        }
        Command::ReadVersion { attempt, agent, side: Side::Deployed, .. } => {
            let agent = client.get(agents::get(&agent)).await.ok();
            let revision = agent.and_then(|agent| agent.deployed_revision());
            (attempt, Response::Version(Some(Version::Deployed { revision })))
        }
        Command::ReadVersion { attempt, agent, session, side: Side::Draft, draft } => {
            let draft = read_playable(client, tab, &agent, &session, draft).await;
            (attempt, draft.map_or_else(Response::DraftUnread, |draft| Response::Version(Some(Version::Draft(draft)))))
        }
        Command::PostTurn { attempt, session, turn, request } => {
            let result = writer.send_only(sandbox::send_turn(&session, &request)).await;
            (attempt, Response::Posted { turn, result })
        }
        Command::ReadApproval { attempt, agent, request } => {
            let approval = client.get(approvals::get(&agent, &request)).await;
            (attempt, Response::Approval(request, approval))
        }
        Command::CheckOtherWrites { attempt, agent, gate, others } => {
            let reads = others.iter().map(|(_, request)| client.get(approvals::get(&agent, request)));
            let others = others.iter().map(|(other, _)| *other).zip(join_all(reads).await).collect();
            (attempt, Response::OtherWrites { gate, others })
        }
        Command::Respond { attempt, agent, request, approve } => {
            let result = writer.send_only(approvals::respond(&agent, &request, approve)).await;
            (attempt, Response::Answered(request, result))
        }
        Command::AnswerConsult { attempt, session, operation, answer } => {
            let result = writer.send_only(sandbox::answer_consult(&session, &operation, answer.as_deref())).await;
            (attempt, Response::Answered(operation, result))
        }
        Command::ReadRecord { attempt, agent, sandbox, with_history } => {
            (attempt, Response::Record(read_record(client, &agent, &sandbox, with_history).await))
        }
        Command::CloseSandbox { attempt, session } => {
            (attempt, Response::Closed(writer.send_only(sandbox::close(&session)).await))
        }
        Command::OpenStream { .. } | Command::CloseStream { .. } | Command::Deliver { .. } => return None,
    };
    Some(Event::Response(attempt, response))
}

async fn read_record(client: &Client, agent: &Id, sandbox: &Sandbox, with_history: bool) -> Record {
    let pending = client.all(approvals::pending(agent));
    if !with_history {
        return Record { pending: pending.await, history: None };
    }
    // The runs come first. What is read after a run has ended, or has paused, is all that it left.
    let runs = client.get(sandbox::runs(agent, sandbox)).await.map(|page| page.items);
    let (messages, pending) = join(client.all(sandbox::recorded(&sandbox.session_id)), pending).await;
    Record { pending, history: Some(History { runs, messages }) }
}
