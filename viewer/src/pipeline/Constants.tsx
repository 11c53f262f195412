import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ConstantBuffer, ShaderVariable } from "../../generated/catalogue";
import { brief, exact, valueText, words } from "../core/format";
import { fresh, useQuery } from "../core/hooks";
import type { Result } from "../core/queries";
import { Await } from "../widgets/Await";
import { Icon } from "../widgets/Icon";
import { pointerLink, type Pointers } from "../widgets/PointerLink";

const MAX_ELEMENTS = 256;
/** An array with more rows than this starts folded. */
const FEW_ROWS = 4;
/** Later blocks of an array start folded, as each takes a read. */
const FEW_BLOCKS = 8;

interface Props {
  event: number;
  subDraw?: number;
  block: ConstantBuffer;
  element: number;
  before: Result<"get_shader_bindings"> | undefined;
}

/** Values in buffers are not compared with the earlier draw's, which would take a second replay. */
export function Constants({ event, subDraw, block, element, before }: Props): JSX.Element {
  const { stage, index: slot, source, name } = block;
  const title = block.array_size === 1 ? name : `${name}[${element}]`;
  const [isOpen, setIsOpen] = useState(element < FEW_BLOCKS);
  const [args, options] = [{ stage, slot, element, limit: MAX_ELEMENTS }, { usesGpu: source === "buffer" }];
  const values = useQuery("get_cbuffer_contents", isOpen && { ...args, event_id: event, sub_draw: subDraw }, options);
  const twin = before?.constant_buffers.find((it) => it.stage === stage && it.name === name && it.source === source);
  const compared = !options.usesGpu && isOpen && !!twin && { ...args, slot: twin.index, event_id: before?.event_id };
  const earlier = fresh(useQuery("get_cbuffer_contents", compared, options))?.variables;
  return (
    <div class="constants" role="group" aria-label={title}>
      <button class="value-name" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
        <Icon name={isOpen ? "down" : "right"} />
        <b>{title}</b>
        <span class="faint">{source === "buffer" ? "Uniform buffer" : words(source)}</span>
      </button>
      {isOpen && (
        <Await pending={values} doing="Reading the buffer">
          {(answer) => (
            <table>
              <Rows
                variables={answer.variables}
                pointers={answer}
                before={values.isLoading ? undefined : earlier}
                depth={0}
              />
            </table>
          )}
        </Await>
      )}
    </div>
  );
}

const inFours = (items: unknown[]): unknown[] =>
  Array.from({ length: Math.ceil(items.length / 4) }, (_, row) => items.slice(4 * row, 4 * row + 4));

interface Place {
  depth: number;
  pointers: Pointers;
}

export function Rows(props: Place & { variables: ShaderVariable[]; before?: ShaderVariable[] }): JSX.Element {
  return (
    <>
      {props.variables.map((variable, index) => (
        <Row
          key={index}
          variable={variable}
          before={props.before?.[index]}
          depth={props.depth}
          pointers={props.pointers}
        />
      ))}
    </>
  );
}

function Row(props: Place & { variable: ShaderVariable; before?: ShaderVariable }): JSX.Element {
  const { variable, before, depth, pointers } = props;
  const { name, type, length, members = [] } = variable;
  const value: unknown = variable.value;
  const isTable = Array.isArray(value) && (length != null || Array.isArray(value[0]));
  // Zink declares every block as an array of uint, whatever it holds.
  const isWords = isTable && type.startsWith("uint[");
  const [asFloats, setAsFloats] = useState(false);
  const items: unknown[] = isTable ? value : members.length ? [] : [value];
  const lines = isWords
    ? inFours(asFloats ? [...new Float32Array(Uint32Array.from(items as number[]).buffer)] : items)
    : items;
  const canFold = members.length > 0 || lines.length > FEW_ROWS;
  const [isOpen, setIsOpen] = useState(length == null && depth === 0);
  const isChanged = before && JSON.stringify(before.value) !== JSON.stringify(value);
  const link = (it: unknown): JSX.Element | undefined =>
    /^(address|uint64|u64)/.test(type) ? pointerLink(pointers, it, variable.pointee) : undefined;
  const shown = Math.max(members.length, items.length);
  return (
    <>
      <tr>
        <th scope="row" style={{ paddingLeft: `${14 + depth * 12}px` }}>
          {canFold ? (
            <button class="value-name" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
              <Icon name={isOpen ? "down" : "right"} />
              {name}
            </button>
          ) : (
            name
          )}{" "}
          <span class="faint">{type}</span>
          {isWords && (isOpen || !canFold) && (
            <label>
              <input type="checkbox" checked={asFloats} onChange={() => setAsFloats(!asFloats)} />
              As floats
            </label>
          )}
        </th>
        <td class="mono" title={lines.length <= FEW_ROWS ? valueText(value, exact) : undefined}>
          <div class={isChanged ? "changed numbers" : "numbers"}>
            {(isOpen || !canFold) &&
              lines.map((line) => (
                <div>
                  {Array.isArray(line)
                    ? line.map((it) => <span>{link(it) ?? valueText(it)}</span>)
                    : (link(line) ?? brief(line ?? "–"))}
                </div>
              ))}
          </div>
          {isOpen && length != null && shown < length && <span class="faint">The first {shown} are listed.</span>}
        </td>
      </tr>
      {isOpen && <Rows variables={members} before={before?.members} depth={depth + 1} pointers={pointers} />}
    </>
  );
}
