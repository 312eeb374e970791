//! What a run's record says besides its status.

use model::runs::notes::{delivery, rejection, waiting};
use serde_json::json;

use crate::samples::wire;

#[test]
fn a_rejection_gives_its_reason_and_its_detail() {
    let said =
        |reason, detail| rejection(&wire(json!({ "id": "r", "rejectionReason": reason, "rejectionDetail": detail })));
    assert_eq!(said("BUDGET_EXCEEDED", "$5.00 is spent.").unwrap(), "budget exceeded. $5.00 is spent.");
    assert_eq!([said("UNSPECIFIED", "No licence."), said("UNSPECIFIED", "")], [Some("No licence.".into()), None]);
}

#[test]
fn only_a_run_that_has_not_ended_is_waiting() {
    let said =
        |status| waiting(&wire(json!({ "id": "r", "status": status, "waitingFor": { "kind": "HUMAN_APPROVAL" } })));
    assert_eq!(
        [said("WAITING_FOR_ASYNC"), said("COMPLETED")],
        [Some("This run is waiting for: human approval.".into()), None]
    );
}

#[test]
fn a_bad_delivery_is_named() {
    assert!(delivery(&wire(json!({ "id": "r", "deliveryStatus": "BOUNCED" }))).unwrap().ends_with("bounced."));
}
