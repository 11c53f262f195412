//! Logs a ray query's candidate and its best hit.
//!
//! Reading either is undefined unless there is one, so it takes branches, and those have to be in a function of ours.

use rspirv::spirv::{Op, RayQueryCandidateIntersectionType, RayQueryCommittedIntersectionType, RayQueryIntersection};

use super::appender::Appender;
use super::records::{BACK_FACE, FRONT_FACE, Kind, NO_DISTANCE};
use crate::ScalarKind;
use crate::module::{Id, Instruction};
use crate::rewrite::Editor;

/// A function that logs the state of one query, and how to call it.
pub(super) struct StateLogger {
    function: Id,
    /// Only a variable or a parameter can be passed on. So it gets that, and the indices that are not constant.
    arguments: Vec<Id>,
}

/// The variable or the parameter that a pointer is into, and the access chains from there on.
fn path_to<'a>(editor: &Editor<'a>, pointer: Id) -> (Id, Vec<&'a Instruction>) {
    const MAX_CHAINS: usize = 12;
    let (mut root, mut chains) = (pointer, Vec::new());
    while let Some(step) = editor.module.definition(root).filter(|_| chains.len() < MAX_CHAINS)
        && (step.is_access_chain() || step.op == Op::CopyObject)
    {
        chains.insert(0, step);
        root = step.operand(0);
    }
    (root, chains)
}

impl StateLogger {
    /// No code is waiting in the editor.
    pub fn define(editor: &mut Editor<'_>, appender: &Appender, pointer: Id) -> Self {
        let module = editor.module;
        let (root, chains) = path_to(editor, pointer);
        let indices = chains.iter().flat_map(|chain| chain.operands_from(1)).copied();
        let varying = indices.filter(|index| module.constant(*index).is_none());
        let arguments = Vec::from_iter([root].into_iter().chain(varying));
        let (uint_type, bool_type) = (editor.uint_type(), editor.vector_type(ScalarKind::Bool, 32, 1));
        let mut types = vec![uint_type, uint_type, bool_type, bool_type];
        types.extend(arguments.iter().map(|argument| module.type_of(*argument)));
        let (function, parameters) = editor.begin_function_taking(&types);
        let (key, has_candidate, has_ended) = (&parameters[..2], parameters[2], parameters[3]);
        let passed = |id: &Id| {
            arguments
                .iter()
                .position(|it| it == id)
                .map_or(*id, |at| parameters[4 + at])
        };
        appender.when_selected(editor, |editor| {
            let mut query = passed(&root);
            for chain in &chains {
                let operands = [query].into_iter().chain(chain.operands_from(1).iter().map(passed));
                query = editor.emit(chain.op, chain.result_type, &Vec::from_iter(operands));
            }
            let reader = Reader { appender, query, key };
            let (committed, kind) = reader.emit_kind(editor, RayQueryIntersection::RayQueryCommittedIntersectionKHR);
            let triangle = RayQueryCommittedIntersectionType::RayQueryCommittedIntersectionTriangleKHR as u32;
            let generated = RayQueryCommittedIntersectionType::RayQueryCommittedIntersectionGeneratedKHR as u32;
            reader.emit_if_kind(editor, [committed, kind], triangle, Kind::Committed, Known::Face);
            reader.emit_if_kind(editor, [committed, kind], generated, Kind::Committed, Known::Distance);
            editor.when(has_candidate, |editor| {
                let (candidate, kind) =
                    reader.emit_kind(editor, RayQueryIntersection::RayQueryCandidateIntersectionKHR);
                let triangle = RayQueryCandidateIntersectionType::RayQueryCandidateIntersectionTriangleKHR as u32;
                let aabb = RayQueryCandidateIntersectionType::RayQueryCandidateIntersectionAABBKHR as u32;
                reader.emit_if_kind(editor, [candidate, kind], triangle, Kind::Candidate, Known::Face);
                reader.emit_if_kind(editor, [candidate, kind], aabb, Kind::Candidate, Known::Primitive);
            });
            editor.when(has_ended, |editor| appender.emit(editor, Kind::QueryEnd, &[], key));
        });
        editor.end_function();
        Self { function, arguments }
    }

    /// `proceeded` is what the query has just answered when it was told to go on, if it has been.
    pub fn emit_call(&self, editor: &mut Editor<'_>, key: &[Id], proceeded: Option<Id>) {
        let bool_type = editor.vector_type(ScalarKind::Bool, 32, 1);
        let flags = match proceeded {
            Some(has_candidate) => [has_candidate, editor.emit_bool(Op::LogicalNot, &[has_candidate])],
            None => [editor.shared(Op::ConstantFalse, bool_type, &[]); 2],
        };
        editor.call(self.function, &[key, &flags, &self.arguments].concat());
    }
}

/// How much a kind of intersection can tell.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Known {
    Primitive,
    Distance,
    Face,
}

struct Reader<'a> {
    appender: &'a Appender,
    query: Id,
    key: &'a [Id],
}

impl Reader<'_> {
    /// Gives the constant that names the candidate or the committed intersection, and the kind of that.
    fn emit_kind(&self, editor: &mut Editor<'_>, which: RayQueryIntersection) -> (Id, Id) {
        let which = editor.uint(which as u32);
        (
            which,
            editor.emit_uint(Op::RayQueryGetIntersectionTypeKHR, &[self.query, which]),
        )
    }

    fn emit_if_kind(&self, editor: &mut Editor<'_>, [which, kind]: [Id; 2], wanted: u32, record: Kind, known: Known) {
        let wanted = editor.uint(wanted);
        let is_wanted = editor.emit_bool(Op::IEqual, &[kind, wanted]);
        editor.when(is_wanted, |editor| {
            let operands = [self.query, which];
            let indices = [
                Op::RayQueryGetIntersectionInstanceIdKHR,
                Op::RayQueryGetIntersectionGeometryIndexKHR,
                Op::RayQueryGetIntersectionPrimitiveIndexKHR,
            ];
            let [instance, geometry, primitive] = indices.map(|op| editor.emit_uint(op, &operands));
            let (mut t, mut hit_kind) = (editor.uint(0), editor.uint(NO_DISTANCE));
            if known >= Known::Distance {
                let float_type = editor.vector_type(ScalarKind::Float, 32, 1);
                let distance = editor.emit(Op::RayQueryGetIntersectionTKHR, float_type, &operands);
                (t, hit_kind) = (editor.emit_uint(Op::Bitcast, &[distance]), editor.uint(0));
            }
            if known == Known::Face {
                let is_front = editor.emit_bool(Op::RayQueryGetIntersectionFrontFaceKHR, &operands);
                let [front, back] = [FRONT_FACE, BACK_FACE].map(|word| editor.uint(word));
                hit_kind = editor.emit_uint(Op::Select, &[is_front, front, back]);
            }
            let values = [instance, geometry, primitive, t, hit_kind];
            self.appender.emit(editor, record, &values, self.key);
        });
    }
}
