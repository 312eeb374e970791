//! The body of a revision or a draft.

use serde_json::{Value, json};

use crate::script::{AgentScript, Prompt};

#[derive(Clone)]
pub struct Payload(pub Value);

impl Payload {
    /// Assembles the script's parts for a revision number, or for `draft`.
    pub fn scripted(script: &AgentScript, version: &str, comment: &str) -> Self {
        let mut body = json!({
            "comment": comment,
            "definition": null,
            "parametersMetadata": [],
            "integrationSlots": [],
            "integrationBindings": {},
            "slots": [],
            "assets": [],
        });
        if script.prompt.is_empty() {
            return Self(body);
        }
        let lines = script.prompt.iter().filter(|part| part.only_in.include(version)).map(|part| part.text.as_str());
        body["definition"] = json!({ "systemPrompt": { "template": lines.collect::<Vec<_>>().join("\n") } });

        let mut tools = Vec::new();
        for part in script.payload.iter().filter(|part| part.only_in.include(version)) {
            if let Some(json) = &part.json {
                let patch = serde_json::from_str(json).unwrap_or_else(|error| panic!("{}: {error}", script.id));
                merge(&mut body, patch);
            }
            let keys = part.tools.iter().filter_map(|tool| tool.split_once('.'));
            tools
                .extend(keys.map(|(integration, id)| json!({ "toolKey": { "integrationId": integration, "id": id } })));
        }
        body["definition"]["tools"] = json!(tools);
        Self(body)
    }

    pub fn template(&self) -> Option<&str> {
        self.0.pointer("/definition/systemPrompt/template")?.as_str()
    }

    pub fn prompt(&self) -> Prompt {
        Prompt::read(self.template().unwrap_or_default())
    }

    /// Why the template cannot be rendered.
    pub fn template_fault(&self) -> Option<String> {
        let is_unclosed = |line: &str| line.split("{{").skip(1).any(|rest| !rest.contains("}}"));
        let index = self.template()?.lines().position(is_unclosed)?;
        Some(format!("A placeholder on line {} is not closed.", index + 1))
    }
}

fn merge(target: &mut Value, patch: Value) {
    match (target, patch) {
        (Value::Object(target), Value::Object(patch)) => {
            for (key, value) in patch {
                merge(target.entry(key).or_insert(Value::Null), value);
            }
        }
        (target, patch) => *target = patch,
    }
}
