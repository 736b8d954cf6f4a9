/** The props of the fields that a password manager fills in. */
export const EMAIL = {
  name: "email",
  label: "Email",
  inputMode: "email",
  autoComplete: "username",
  autoCapitalize: "none",
  required: true,
} as const;

export const PASSWORD = {
  name: "password",
  type: "password",
  autoComplete: "current-password",
  required: true,
};
