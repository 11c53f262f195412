/** The `layout` with which `get_buffer_data` reads the attributes of a vertex buffer. */

export function layoutText(fields: { name: string; format: string; offset: number }[]): string {
  const identifier = (name: string): string => name.replace(/\W/g, "_").replace(/^(?=\d|$)/, "_");
  return fields.map(({ name, format, offset }) => `${format} ${identifier(name)} @${offset}`).join("; ");
}
