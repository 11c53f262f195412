//! Metrics as a table or as a trace.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{GetMetrics, Granularity, Metrics, MetricsEntry};
use crate::model::FrameModel;
use crate::{Effect, GpuUse, Inspector, Query, QueryError, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MetricsFileType {
    Csv,
    Perfetto,
}

/// Writes what `get_metrics` measures to a CSV file, or to a JSON trace that Perfetto opens.
///
/// A trace lays the median times end to end, with draws under their passes.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ExportMetrics {
    /// The file to write. Its folder is made if need be.
    pub path: PathBuf,
    /// By default `csv` for a path that ends in `.csv`, and else `perfetto`.
    pub fmt: Option<MetricsFileType>,
    #[serde(flatten)]
    pub metrics: GetMetrics,
}

/// The file that metrics were written to.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ExportedMetrics {
    pub output_path: PathBuf,
    pub file_type: MetricsFileType,
    /// The entries that were written.
    pub count: usize,
    pub notes: Vec<String>,
}

impl Query for ExportMetrics {
    const NAME: &'static str = "export_metrics";
    const GPU: GpuUse = GpuUse::Always;
    const EFFECT: Effect = Effect::UsesFiles;
    type Output = ExportedMetrics;

    fn run(&self, frame: &Inspector) -> Result<ExportedMetrics> {
        let is_csv = self
            .path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
        let file_type = self.fmt.unwrap_or(if is_csv {
            MetricsFileType::Csv
        } else {
            MetricsFileType::Perfetto
        });
        if file_type == MetricsFileType::Perfetto && self.metrics.runs == Some(0) {
            return Err(QueryError::bad_argument("runs", 0, "a trace needs times"));
        }
        let destination = vkreel_files::Destination::claim_with_folder(&self.path)?;
        let metrics = self.metrics.run(frame)?;
        let bytes = match file_type {
            MetricsFileType::Csv => table(&metrics).map_err(|error| QueryError::File(error.to_string()))?,
            MetricsFileType::Perfetto => trace(frame.model()?, &metrics).to_string().into_bytes(),
        };
        destination.write(&bytes)?;
        Ok(ExportedMetrics {
            output_path: self.path.clone(),
            file_type,
            count: metrics.entries.len(),
            notes: metrics.notes,
        })
    }
}

/// A spreadsheet would run a name that starts like a formula.
fn guarded(name: &str) -> String {
    let is_formula = name.starts_with(['=', '+', '-', '@', '\t', '\r']);
    format!("{}{name}", if is_formula { "'" } else { "" })
}

fn table(metrics: &Metrics) -> std::io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let columns = [
        "event_id",
        "end_event",
        "name",
        "pass_index",
        "median_ms",
        "min_ms",
        "max_ms",
        "spread_ms",
    ];
    let counters = json!(metrics.entries.first().map(|entry| &entry.counters));
    let of_driver = metrics.entries.iter().take(1).flat_map(|it| it.driver_counters.keys());
    let counted = counters.as_object().into_iter().flat_map(Map::keys).chain(of_driver);
    let kernel = ["pipeline_name", "label", "action_count"];
    writer.write_record(columns.into_iter().chain(counted.map(String::as_str)).chain(kernel))?;
    for entry in &metrics.entries {
        let pass = entry.pass_index.map(|index| index.to_string()).unwrap_or_default();
        let place = [
            entry.event_id.to_string(),
            entry.end_event.to_string(),
            guarded(&entry.name),
            pass,
        ];
        let times = entry
            .time_ms
            .map(|it| [it.median, it.min, it.max, it.spread].map(|time| format!("{time:.6}")));
        let counts = entry
            .counters
            .values()
            .map(u64::to_string)
            .chain(entry.driver_counters.values().map(f64::to_string));
        let names = [&entry.pipeline_name, &entry.label].map(|name| guarded(name.as_deref().unwrap_or_default()));
        let measured = place.into_iter().chain(times.unwrap_or_default()).chain(counts);
        writer.write_record(measured.chain(names).chain([entry.action_count.to_string()]))?;
    }
    writer.into_inner().map_err(|error| error.into_error())
}

fn trace(model: &FrameModel, metrics: &Metrics) -> Value {
    let name = |kind: &str, name: &str| json!({"ph": "M", "name": kind, "pid": 1, "tid": 1, "args": {"name": name}});
    let mut events = vec![
        name("process_name", &format!("Frame {}", model.number())),
        name("thread_name", &metrics.device),
    ];
    // Beginnings and ends nest by their order, where rounded lengths might overlap.
    let begin = |name: &str, first: &MetricsEntry, args: Value| json!({"ph": "B", "name": name, "pid": 1, "tid": 1, "ts": first.start_ms * 1e3, "args": args});
    let end = |last: &MetricsEntry| json!({"ph": "E", "pid": 1, "tid": 1, "ts": (last.start_ms + last.time_ms.map_or(0.0, |it| it.median)) * 1e3});
    for group in metrics
        .entries
        .chunk_by(|one, other| one.pass_index == other.pass_index)
    {
        let pass = group[0].pass_index.filter(|_| metrics.granularity == Granularity::Draw);
        events.extend(pass.map(|index| begin(&model.passes()[index].name, &group[0], json!({"pass_index": index}))));
        for entry in group {
            let details = json!({
                "event_id": entry.event_id,
                "pipeline_name": entry.pipeline_name,
                "label": entry.label,
                "time_ms": entry.time_ms,
                "counters": entry.counters,
                "driver_counters": entry.driver_counters,
            });
            // Dispatches differ in little but their shaders.
            let kernel = entry
                .pipeline_name
                .as_ref()
                .filter(|_| entry.workgroup_size.is_some() && pass.is_some());
            let name = kernel.map_or(entry.name.clone(), |kernel| format!("{kernel}: {}", entry.name));
            events.extend([begin(&name, entry, details), end(entry)]);
        }
        events.extend(pass.and(group.last()).map(end));
    }
    json!({"displayTimeUnit": "ns", "traceEvents": events})
}
