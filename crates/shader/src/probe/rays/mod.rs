//! Rewrites a shader to log the rays that one invocation casts, and what it does with the hits of any.
//!
//! All the shaders of a ray pipeline share one log. They run in turn for one launch id, so the order of the records
//! says which trace each shader ran for.

mod appender;
mod origins;
mod queries;
mod records;

pub use rspirv::spirv::RayFlags;
use rspirv::spirv::{BuiltIn, NonsemanticShaderDebuginfo100Op as DebugOp, Op};

use self::appender::Appender;
use self::origins::Origins;
use self::queries::StateLogger;
pub use self::records::{
    CastRay, MetPrimitive, PrimitiveKey, RayEvent, RayLog, RayQueryKey, RayRecord, StructureSource,
};
use self::records::{Kind, NO_DISTANCE, NO_PRIMITIVE};
use crate::module::{Id, Instruction, Module};
use crate::rewrite::Editor;
use crate::{EntryPoint, LogBuffer, ScalarKind, Selection, ShaderError, Stage};

/// What is needed to understand the records of a shader that logs rays.
#[derive(Clone, Debug, Default)]
pub struct RayLogger {
    /// The file and the line of each place that casts a ray, where the module has them.
    pub sites: Vec<Option<(String, u32)>>,
    /// It casts rays through hit objects or with motion, which are not logged.
    pub has_unlogged_rays: bool,
}

/// The built-in by which the log's [first words](RayLog::start_words) pick an invocation of a stage.
fn id_of(stage: Stage) -> Option<BuiltIn> {
    use Stage::*;
    match stage {
        Vertex | TessellationControl | TessellationEvaluation | Geometry | Fragment => None,
        Compute | Task | Mesh => Some(BuiltIn::GlobalInvocationId),
        RayGeneration | AnyHit | ClosestHit | Miss | Intersection | Callable => Some(BuiltIn::LaunchIdKHR),
    }
}

impl Module {
    /// The file and the line that an instruction of a function comes from.
    fn line_at(&self, position: usize) -> Option<(String, u32)> {
        let mut before = self.instructions[..position]
            .iter()
            .rev()
            .take_while(|it| it.op != Op::Function);
        let (file, line) = before.find_map(|it| match (it.op, self.debug_op(it)) {
            (Op::Line, _) => Some((it.operand(0), it.operand(1))),
            (_, Some(DebugOp::DebugLine)) => Some((
                self.definition(it.operand(2))?.operand(2),
                self.constant(it.operand(3))? as u32,
            )),
            _ => None,
        })?;
        Some((self.string(file)?, line))
    }
}

impl EntryPoint<'_> {
    /// Whether its code has a trace or a ray query.
    pub fn casts_rays(&self) -> bool {
        self.code()
            .any(|it| matches!(it.op, Op::TraceRayKHR | Op::RayQueryInitializeKHR) || is_unlogged_trace(it))
    }

    /// `selection` picks the invocation in the stages that have neither a global id nor a launch id. Each record has
    /// the `shader_number`.
    pub fn log_rays(
        &self,
        selection: &Selection,
        buffer: LogBuffer,
        shader_number: u32,
    ) -> Result<(Vec<u32>, RayLogger), ShaderError> {
        let mut editor = Editor::new(self);
        let appender = Appender::new(&mut editor, buffer, shader_number);
        let mut rewriter = Rewriter {
            editor,
            appender,
            origins: Origins::default(),
            logger: RayLogger::default(),
        };
        for position in self
            .functions()
            .into_iter()
            .flat_map(|it| self.module.function_range(it))
        {
            rewriter.rewrite(position);
        }
        let Rewriter {
            mut editor,
            appender,
            logger,
            ..
        } = rewriter;
        let main = editor.begin_function();
        let mut conditions = Vec::new();
        match id_of(self.stage) {
            Some(id) => conditions = appender.emit_id_tests(&mut editor, id),
            None => {
                for key in selection.keys(self.stage)? {
                    key.emit_start(&mut editor)?;
                    conditions.extend(key.emit_tests(&mut editor));
                }
            }
        }
        let is_for_trace = id_of(self.stage) == Some(BuiltIn::LaunchIdKHR) && self.stage != Stage::RayGeneration;
        appender.emit_start(&mut editor, &conditions, !is_for_trace);
        if is_for_trace {
            let values = emit_met_primitive(&mut editor);
            appender.emit(&mut editor, Kind::Start, &values, &[]);
        }
        editor.call(self.function, &[]);
        editor.end_function();
        Ok((editor.finish(main), logger))
    }
}

fn is_unlogged_trace(instruction: &Instruction) -> bool {
    let name = instruction.name();
    name.starts_with("HitObjectTrace") || (name.starts_with("Trace") && instruction.op != Op::TraceRayKHR)
}

/// Emits the primitive that a shader of a ray pipeline runs for, the distance and the kind of the hit.
fn emit_met_primitive(editor: &mut Editor<'_>) -> Vec<Id> {
    use BuiltIn::{HitKindKHR, InstanceId, PrimitiveId, RayGeometryIndexKHR, RayTmaxKHR};
    let all = [InstanceId, RayGeometryIndexKHR, PrimitiveId, RayTmaxKHR, HitKindKHR];
    let (known, kind) = match editor.entry.stage {
        Stage::AnyHit | Stage::ClosestHit => (&all[..], 0),
        Stage::Intersection => (&all[..3], NO_DISTANCE),
        _ => (&all[..0], NO_PRIMITIVE),
    };
    let mut words = Vec::new();
    for &built_in in known {
        let scalar = if built_in == RayTmaxKHR {
            ScalarKind::Float
        } else {
            ScalarKind::Uint
        };
        editor.emit_built_in_words(built_in, scalar, 1, &mut words);
    }
    words.resize(all.len(), editor.uint(kind));
    words
}

struct Rewriter<'a> {
    editor: Editor<'a>,
    appender: Appender,
    origins: Origins,
    logger: RayLogger,
}

impl Rewriter<'_> {
    fn rewrite(&mut self, position: usize) {
        let instruction = &self.editor.module.instructions[position];
        let operands = |indices: &[usize]| Vec::from_iter(indices.iter().map(|index| instruction.operand(*index)));
        self.logger.has_unlogged_rays |= is_unlogged_trace(instruction);
        self.origins.follow(&mut self.editor, instruction);
        match instruction.op {
            Op::TraceRayKHR => {
                let values = self.emit_ray(position, instruction.operand(0), &operands(&[1, 2, 6, 7, 8, 9]));
                let records = self.editor.emit_number_words(&operands(&[3, 4, 5]));
                self.appender.emit(&mut self.editor, Kind::Trace, &values, &records);
                self.editor.insert_before(position);
                self.appender.emit(&mut self.editor, Kind::TraceEnd, &[], &[]);
                return self.editor.insert_before(position + 1);
            }
            Op::IgnoreIntersectionKHR => self.appender.emit(&mut self.editor, Kind::Ignore, &[], &[]),
            Op::TerminateRayKHR => self.appender.emit(&mut self.editor, Kind::Terminate, &[], &[]),
            Op::ReportIntersectionKHR => {
                let t = self.editor.emit_number_words(&operands(&[0]));
                self.appender.emit(&mut self.editor, Kind::Report, &t, &[]);
            }
            Op::RayQueryInitializeKHR => {
                let values = self.emit_ray(position, instruction.operand(1), &operands(&[2, 3, 4, 5, 6, 7]));
                self.emit_about_query(instruction, Kind::QueryStart, &values);
            }
            Op::RayQueryTerminateKHR => {
                let is_early = self.editor.uint(1);
                self.emit_about_query(instruction, Kind::QueryEnd, &[is_early]);
            }
            Op::RayQueryProceedKHR | Op::RayQueryConfirmIntersectionKHR | Op::RayQueryGenerateIntersectionKHR => {
                let logger = StateLogger::define(&mut self.editor, &self.appender, instruction.operand(0));
                match instruction.op {
                    Op::RayQueryConfirmIntersectionKHR => self.emit_about_query(instruction, Kind::Confirm, &[]),
                    Op::RayQueryGenerateIntersectionKHR => {
                        let t = self.editor.emit_number_words(&operands(&[1]));
                        self.emit_about_query(instruction, Kind::Generate, &t);
                    }
                    _ => {}
                }
                let [_, key @ ..] = self.origins.emit(&mut self.editor, instruction.operand(0));
                let proceeded = (instruction.op == Op::RayQueryProceedKHR).then_some(instruction.result);
                logger.emit_call(&mut self.editor, &key, proceeded);
                return self.editor.insert_before(position + 1);
            }
            _ => {}
        }
        self.editor.insert_before(position);
    }

    /// `arguments` are the flags, the mask, the origin, the least distance, the direction and the greatest distance.
    fn emit_ray(&mut self, position: usize, structure: Id, arguments: &[Id]) -> Vec<Id> {
        let site = self.editor.uint(self.logger.sites.len() as u32);
        self.logger.sites.push(self.editor.module.line_at(position));
        let origin = self.origins.emit(&mut self.editor, structure);
        [&[site], &origin[..], &self.editor.emit_number_words(arguments)].concat()
    }

    fn emit_about_query(&mut self, instruction: &Instruction, kind: Kind, values: &[Id]) {
        let [_, key @ ..] = self.origins.emit(&mut self.editor, instruction.operand(0));
        self.appender.emit(&mut self.editor, kind, values, &key);
    }
}
