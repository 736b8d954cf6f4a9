import { tooLarge } from "../../api-error.ts";

const MIB = 1024 * 1024;

export const MAX_FORM_BYTES = 2 * MIB;
export const MAX_FIELDS = 500;
export const MAX_FILE_BYTES = 25 * MIB;

export const formTooLarge = (): Error => tooLarge("The form fields of one request may hold 2 MiB at most.");
export const tooManyFields = (): Error => tooLarge(`One request may have ${MAX_FIELDS} fields at most.`);
export const fileTooLarge = (): Error => tooLarge("A file may be 25 MiB at most.");
