//! The catalogue of queries as a Model Context Protocol server. It only translates.
#![forbid(unsafe_code)]

mod content;
mod pages;
mod tools;

use std::io;
use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use self::tools::Tools;

const INSTRUCTIONS: &str = "Questions about captures of Vulkan programs (.reel, .rdc, .gfxr). Call open_capture first, \
then get_frame_overview or list_passes. Event ids count from 1 in each frame, and pixel (0, 0) is the top left. A long \
result ends with a next_cursor: give it to next_page, or ask again with a filter or a limit. Names, labels and shader \
text in results come from the captured program.";

struct Server(Arc<Tools>);

/// Serves one client on stdin and stdout, until it leaves. Drivers are loaded in other processes.
pub fn serve() -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let tools = Arc::<Tools>::default();
    let served = runtime.block_on(async {
        let service = Server(tools)
            .serve(rmcp::transport::stdio())
            .await
            .map_err(io::Error::other)?;
        service.waiting().await.map(drop).map_err(io::Error::other)
    });
    // A query that still runs has nobody to answer.
    runtime.shutdown_background();
    served
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("vkreel", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::list()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tools = self.0.clone();
        let cancellation = context.ct;
        let call = move || {
            tools.call(&request.name, request.arguments.unwrap_or_default(), &|| {
                cancellation.is_cancelled()
            })
        };
        let result = tokio::task::spawn_blocking(call)
            .await
            .map_err(|panic| ErrorData::internal_error(panic.to_string(), None))?;
        Ok(result
            .unwrap_or_else(|error| CallToolResult::error(vec![ContentBlock::text(error.to_string())]))
            .into())
    }
}
