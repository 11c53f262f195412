//! Builds the model of a list of calls.

use serde_json::{Value, json};
use vkreel_codec::ListItem;
use vkreel_codec::ids::ObjectId;
use vkreel_format::{ApiCall, Body, Header, Record, Recording};
use vkreel_frame::{Event, FrameModel, UsageScanner};
use vkreel_test_calls::encode;

const DEVICE: u64 = 901;
const QUEUE: u64 = 902;
const POOL: u64 = 903;
const PRIMARY: u64 = 904;
pub const SECONDARY: u64 = 905;

pub type Commands<'a> = &'a [(&'a str, Value)];

pub struct Program(Vec<Record>);

impl Program {
    /// It has a device, a queue and two command buffers.
    pub fn new() -> Self {
        let mut program = Self(Vec::new());
        program.add(
            "vkCreateDevice",
            &json!({"physicalDevice": 900, "pCreateInfo": {}, "pDevice": DEVICE}),
            0,
        );
        program.call("vkGetDeviceQueue", json!({"pQueue": QUEUE}));
        program.create("CommandPool", POOL, json!({}));
        program.call(
            "vkAllocateCommandBuffers",
            json!({"pAllocateInfo": [POOL, 0, 2], "pCommandBuffers": [PRIMARY, SECONDARY]}),
        );
        program
    }

    fn add(&mut self, name: &str, arguments: &Value, returned: u64) {
        let (entry, bytes) = encode(name, arguments);
        let call = ApiCall {
            returned,
            ..ApiCall::new(entry.command(), &bytes)
        };
        self.0.push(Record::new(&Header::default(), &Body::ApiCall(call)));
    }

    pub fn call(&mut self, name: &str, mut arguments: Value) {
        arguments["device"] = DEVICE.into();
        self.add(name, &arguments, 0);
    }

    pub fn create(&mut self, kind: &str, id: u64, info: Value) {
        let output = vkreel_schema::EntryPoint::from_name(&format!("vkCreate{kind}"))
            .unwrap()
            .command()
            .info()
            .params
            .members[3]
            .name;
        self.call(&format!("vkCreate{kind}"), json!({"pCreateInfo": info, output: id}));
    }

    pub fn buffer(&mut self, id: u64, address: u64) {
        self.create("Buffer", id, json!({"size": 256}));
        self.add(
            "vkGetBufferDeviceAddress",
            &json!({"device": DEVICE, "pInfo": [id]}),
            address,
        );
    }

    /// An image of 8 by 8 with two layers, and a view of it with the next id.
    pub fn image(&mut self, id: u64, format: &str) {
        self.create(
            "Image",
            id,
            json!({"imageType": "2D", "format": format, "extent": [8, 8, 1], "mipLevels": 1, "arrayLayers": 2}),
        );
        let aspect = if format.starts_with('D') {
            "DEPTH|STENCIL"
        } else {
            "COLOR"
        };
        self.create(
            "ImageView",
            id + 1,
            json!({"image": id, "format": format, "subresourceRange": [aspect, 0, 1, 0, -1]}),
        );
    }

    pub fn record(&mut self, command_buffer: u64, commands: Commands) {
        let mut list = Vec::new();
        let begin = ("vkBeginCommandBuffer", json!({"pBeginInfo": {}}));
        for (name, arguments) in [&[begin], commands, &[("vkEndCommandBuffer", json!({}))]].concat() {
            let (entry, bytes) = encode(name, &arguments);
            ListItem {
                entry,
                args: &bytes,
                stack: &[],
                event_id: None,
            }
            .append_to(&mut list);
        }
        let recording = Recording {
            command_buffer: command_buffer.into(),
            count: commands.len() as u32 + 2,
            list: &list,
        };
        self.0
            .push(Record::new(&Header::default(), &Body::Recording(recording)));
    }

    /// The first of these commands is the third event from here, after the submit and the beginning of the recording.
    pub fn submit(&mut self, commands: Commands) {
        self.record(PRIMARY, commands);
        self.add(
            "vkQueueSubmit",
            &json!({"queue": QUEUE, "pSubmits": [{"pCommandBuffers": [PRIMARY]}]}),
            0,
        );
    }

    pub fn model(&self) -> FrameModel {
        FrameModel::of_records(&self.0).unwrap()
    }
}

pub fn draw() -> (&'static str, Value) {
    ("vkCmdDraw", json!([0, 3, 1]))
}

pub fn begin_rendering(colors: Value) -> (&'static str, Value) {
    (
        "vkCmdBeginRendering",
        json!({"pRenderingInfo": {"renderArea": [[0, 0], [8, 8]], "layerCount": 1, "pColorAttachments": colors}}),
    )
}

pub fn end_rendering() -> (&'static str, Value) {
    ("vkCmdEndRendering", json!({}))
}

pub fn draws(model: &FrameModel) -> Vec<Event> {
    model.draws().map(|draw| draw.event).collect()
}

/// Each use of a resource, as in `3 CopyDst`.
pub fn uses(model: &FrameModel, resource: u64) -> Vec<String> {
    let mut found = Vec::new();
    let mut scanner = UsageScanner::new(model);
    for event in model.events() {
        let mut visit = |usage, _, ids: &[ObjectId]| {
            found.extend(
                ids.contains(&resource.into())
                    .then(|| format!("{} {usage:?}", event.id)),
            )
        };
        scanner.scan(event, &mut visit).unwrap();
    }
    found
}
