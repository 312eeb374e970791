//! `retake prompt`

use std::io::{ErrorKind, Write, stdout};

use api::{client::Client, payload::Payload, revisions};

use crate::{
    arguments::PromptArguments,
    exit::{CannotStart, Exit},
    lookups::{read_agent, read_draft, sign_in},
    native::{self, Http},
    settings::ApiSettings,
};

pub async fn run(asked: &PromptArguments, settings: &ApiSettings) -> Result<Exit, CannotStart> {
    let engine = native::engine(settings.connection(Http::new()?));
    sign_in(engine.client()).await?;
    let deployed = read_agent(engine.client(), &asked.agent).await?.deployed_revision();
    let payload = if asked.draft {
        read_draft(&engine, &asked.agent).await?.1.payload
    } else {
        revision(engine.client(), asked, deployed).await?
    };
    if !payload.can_hold_a_prompt() {
        return Err(
            format!("That revision of {} is of an older kind, which has no prompt to print.", asked.agent).into()
        );
    }
    let mut out = stdout();
    match out.write_all(payload.prompt().as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(format!("Could not write the prompt: {error}.").into())
        }
        _ => Ok(Exit::Passed),
    }
}

async fn revision(client: &Client, asked: &PromptArguments, deployed: Option<u32>) -> Result<Payload, CannotStart> {
    let agent = &asked.agent;
    let number =
        asked.revision.or(deployed).ok_or(format!("No revision of {agent} is deployed. Name one with --revision."))?;
    let read = client.get(revisions::get(agent, number)).await;
    read.map_err(|error| CannotStart::after(&format!("Could not read revision {number} of {agent}"), &error))
}
