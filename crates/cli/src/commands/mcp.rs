use crate::Status;

/// Offer the queries to an AI assistant, as a Model Context Protocol server on stdin and stdout
#[derive(clap::Args)]
#[command(after_help = "A client starts it with this entry in its settings:
  {\"mcpServers\": {\"vkreel\": {\"command\": \"vkreel\", \"args\": [\"mcp\"]}}}")]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<Status> {
    vkreel_mcp::serve()?;
    Ok(Status::Done)
}
