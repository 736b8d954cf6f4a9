/** Lots of one standard share its name, so the number tells them apart. */
export function equipmentName({ name, number }: { name: string; number: string | null }): string {
  return number ? `${name} (${number})` : name;
}
