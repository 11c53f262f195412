//! What the pointers of a module lead to.

use rspirv::spirv::{Decoration, Op};

use super::layout::{Pointee, Pointees};
use crate::data_type::TypeReader;
use crate::{DataType, Member, Module, ShaderError, Shape};

impl Module {
    /// All that its device addresses can point to.
    pub fn pointees(&self) -> Result<Pointees, ShaderError> {
        let types = TypeReader::new(self);
        let mut pointees = Pointees::new();
        for (pointer, name) in self.pointee_names() {
            let type_id = self.defined_as(pointer, Op::TypePointer).map_or(0, |it| it.operand(1));
            let mut data_type = types.read(type_id)?;
            let stride = self.decoration((pointer, None), Decoration::ArrayStride).map(u64::from);
            let is_struct = matches!(data_type.shape, Shape::Struct { .. });
            // Without a stride a shader cannot reach the struct after the first.
            let stride = stride
                .or((!is_struct).then_some(data_type.size))
                .filter(|stride| *stride > 0);
            if !is_struct && data_type.name != name {
                let size = data_type.size;
                let members = vec![Member {
                    name: "value".to_owned(),
                    offset: 0,
                    data_type,
                }];
                data_type = DataType::new(name.clone(), size, Shape::Struct { members });
            }
            let known = pointees.entry(name).or_insert(Pointee { data_type, stride });
            known.stride = known.stride.or(stride);
        }
        Ok(pointees)
    }
}
