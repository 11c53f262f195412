//! The records from which a replay builds a keyframe's acceleration structures.

use vkreel_format::{Body, KeptStructure, Record, StructureBuild};

use super::{Contents, Keyframe, KeyframeError, Piece};

impl Keyframe<'_> {
    /// The inputs of each structure where they are known, and then the shape of each.
    pub(super) fn write_structures(&mut self, contents: &mut dyn Contents) -> Result<(), KeyframeError> {
        contents.read(&self.selection.structure_pieces(), &mut |piece, inputs| match *piece {
            Piece::Structure(structure) => self.write(Body::KeptStructure(KeptStructure { structure, inputs })),
            _ => Ok(()),
        })?;
        for structure in self.objects.iter().map(|object| object.id) {
            let build = self.state.structure(structure).and_then(|it| it.build.as_ref());
            if let Some(Body::StructureBuild(build)) = build.map(Record::body)
                && self.selection.is_filled(structure)
            {
                self.write(Body::StructureBuild(StructureBuild {
                    structure: structure.cast(),
                    ..build
                }))?;
            }
        }
        Ok(())
    }
}
