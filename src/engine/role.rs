//! Whether the token has the Admin role on an agent. Without it, a held write can be neither approved nor rejected.

use api::{approvals, client::Client, error::ApiError, ids::Id};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AdminRole {
    Present,
    /// The API refused a read that is for admins. That it refuses rejections too is an assumption.
    SeemsMissing,
    Unknown,
}

pub async fn read_admin_role(client: &Client, agent: &Id) -> AdminRole {
    match client.get(approvals::admins_only(agent)).await {
        Ok(_) => AdminRole::Present,
        Err(ApiError::Status { status: 403, missing_scope: None, .. }) => AdminRole::SeemsMissing,
        Err(_) => AdminRole::Unknown,
    }
}
