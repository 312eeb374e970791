//! Assumptions that one replayed turn can tell.

use api::{
    approvals::{Approval, ApprovalStatus},
    drafts,
    excerpt::excerpt,
    ids::Id,
    sandbox::Recorded,
    tools::HAND_OFF,
};
use engine::role::AdminRole;
use itertools::Itertools;
use model::{
    compare::tools::same_tool,
    fork::{Gate, Step},
};

use super::{Checked, Examination, failed, held, replay::SeenTurn, untold};

const NO_FORK: &str = "It needs a fork: pass --fork MESSAGE.";
const NO_WRITE: &str = "The turn held no write. Fork a message whose turn makes one.";
const NOT_ANSWERED: &str = "No write could be answered.";

fn after_a_fork(on: &Examination<'_>, check: impl FnOnce(&SeenTurn) -> Checked) -> Checked {
    match &on.replay {
        None => untold(NO_FORK),
        Some(replay) => replay.seen.as_ref().map_or_else(|| untold("The turn was not played to its end."), check),
    }
}

fn after_a_write(on: &Examination<'_>, check: impl FnOnce(&SeenTurn, &[Approval]) -> Checked) -> Checked {
    after_a_fork(on, |seen| match seen.approvals.clone()?.as_slice() {
        [] => untold(NO_WRITE),
        approvals => check(seen, approvals),
    })
}

fn answered(approvals: &[Approval]) -> Vec<&Approval> {
    approvals.iter().filter(|approval| approval.status == ApprovalStatus::Responded).collect()
}

pub fn runs(on: &Examination<'_>) -> Checked {
    after_a_fork(on, |seen| {
        if seen.turn.outcome().is_none() {
            return untold("The turn was not seen to end.");
        }
        match seen.runs.clone()?.iter().filter(|run| run.is_root()).collect_vec().as_slice() {
            [] => failed("They are not listed, so a turn that ends in a gap will read as still running."),
            [run] => held(format!("The turn's run is listed, as {}.", run.status.wire())),
            runs => failed(format!("One turn has {} runs.", runs.len())),
        }
    })
}

pub fn messages(on: &Examination<'_>) -> Checked {
    after_a_fork(on, |SeenTurn { messages, turn, sandbox, .. }| {
        let rows = messages.clone()?;
        if !turn.has_reply() || turn.may_lack_steps() {
            return untold("It needs a turn with a reply and an unbroken stream.");
        }
        let row_of = |reply: &str| rows.iter().find(|row| row.text == reply);
        let Some(replies) = turn.replies().map(row_of).collect::<Option<Vec<&Recorded>>>() else {
            return failed("A reply was not recorded.");
        };
        let is_blocked = |row: &Recorded| {
            turn.steps().iter().any(|step| matches!(step, Step::Blocked { text, .. } if *text == row.text))
        };
        let is_echo =
            |row: &Recorded| row.from.as_ref() == Some(&sandbox.participant_id) || row.text.contains(&turn.text);
        let sender = |row: &Recorded| excerpt(row.from.as_ref().map_or("", Id::as_str));
        let is_other = |row: &&Recorded| turn.replies().all(|reply| reply != row.text) && !is_blocked(row);
        let echo = match rows.iter().filter(is_other).collect_vec().as_slice() {
            [] => "is not listed".to_owned(),
            [row] if is_echo(row) => format!("is listed, from “{}”", sender(row)),
            _ => return failed("A row is neither a reply, a blocked send nor the sent turn."),
        };
        held(format!(
            "Replies are from “{}”. The sent turn {echo}.",
            replies.into_iter().map(sender).unique().join("” and “")
        ))
    })
}

pub fn approval_session(on: &Examination<'_>) -> Checked {
    after_a_write(on, |SeenTurn { sandbox, .. }, approvals| {
        let all_carry =
            |is_it: &dyn Fn(&Id) -> bool| approvals.iter().all(|it| it.session_id.as_ref().is_some_and(is_it));
        if all_carry(&|id| *id == sandbox.session_id) {
            held("Its sessionId.")
        } else if all_carry(&|id| sandbox.owns(id)) {
            held("Its targetSessionId.")
        } else {
            failed("It carries neither, so a write that is held while the stream is down would not be found.")
        }
    })
}

pub fn respond_words(on: &Examination<'_>) -> Checked {
    after_a_write(on, |seen, approvals| {
        let answered = answered(approvals);
        for approval in &answered {
            let tool = approval.tool_key.as_deref().unwrap_or("a write");
            let decision = approval.decision.as_deref().unwrap_or("not told");
            if !decision.to_ascii_lowercase().starts_with("reject") {
                return failed(format!("After \"reject\", the decision on {tool} is {decision}. See whether it ran."));
            }
            let is_its_run = |step: &Step| match step {
                Step::Tool { call, outcome: Some(outcome), .. } => {
                    call.is_some() && *call == approval.tool_call_id && outcome.is_completed()
                }
                _ => false,
            };
            if seen.turn.steps().iter().any(is_its_run) {
                return failed(format!("After \"reject\", the stream says that {tool} ran."));
            }
        }
        if answered.is_empty() { untold(NOT_ANSWERED) } else { held("\"reject\" rejects. \"approve\" is never tried.") }
    })
}

pub fn kept_arguments(on: &Examination<'_>) -> Checked {
    after_a_write(on, |_, approvals| match answered(approvals).first() {
        None => untold(NOT_ANSWERED),
        Some(approval) if approval.proposed_parameters.is_null() => held("It does not. A run reads them first."),
        Some(_) => held("It does."),
    })
}

pub fn role(on: &Examination<'_>) -> Checked {
    after_a_write(on, |seen, approvals| {
        let was_refused = seen.turn.gates.iter().filter_map(Gate::error).any(|error| error.status() == Some(403));
        match (on.role, was_refused, answered(approvals).is_empty()) {
            (AdminRole::SeemsMissing, true, _) => held("This token is refused both."),
            (AdminRole::Present, false, false) => held("This token is allowed both."),
            (AdminRole::SeemsMissing, false, false) => {
                failed("This token gets the 403, and can reject a write all the same. Pass --allow-pending in CI.")
            }
            (AdminRole::Present, true, _) => failed("This token gets no 403 there, and still cannot reject a write."),
            _ => untold("One of the two calls gave no clear answer."),
        }
    })
}

pub fn hand_off(on: &Examination<'_>) -> Checked {
    after_a_fork(on, |SeenTurn { turn, .. }| {
        if turn.gates.iter().filter_map(Gate::tool).any(|tool| same_tool(tool, HAND_OFF)) {
            held("It holds one, like a write.")
        } else if turn.tool_names().iter().any(|tool| same_tool(tool, HAND_OFF)) {
            untold("It did not hold this one. See in the console whether a person was called.")
        } else {
            untold("The turn made no hand-off.")
        }
    })
}

pub async fn which_draft(on: &Examination<'_>) -> Checked {
    let deployed = on.agent.deployed_revision();
    let listed = on.client.get(drafts::list(&on.agent.id)).await;
    after_a_fork(on, |seen| {
        let bases = listed?.iter().map(|draft| draft.base_revision).collect_vec();
        if bases.len() < 2 || !bases.contains(&deployed) {
            return untold("It needs a draft on the deployed revision, and another.");
        }
        if seen.draft.clone()?.base_revision == deployed {
            held("It does.")
        } else {
            failed("It runs another, so --prompt and --revision work only with a token that has no other draft.")
        }
    })
}
