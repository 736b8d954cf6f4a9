import { z } from "zod";
import { fromJson } from "../../platform/database/json.ts";
import { type Route, route } from "../../platform/http/route.ts";
import { labProfile } from "./profile.ts";

const brandingSchema = z
  .object({ name: z.string(), accent_color: z.string().nullable(), logo_url: z.string().nullable() })
  .meta({ id: "Branding" });

export const brandingRoute: Route = route({
  name: "getBranding",
  method: "GET",
  path: "/v0/branding",
  tag: "Lab",
  summary: "Read the name, logo and color that the sign-in shows",
  description: "Null on a server with several labs, which does not say who they are.",
  permission: "none",
  answer: { branding: brandingSchema.nullable() },
  async handle({ db, services: { links } }) {
    const [lab, another] = await db.selectFrom("labs").selectAll().limit(2).execute();
    if (!lab?.enabled || another) return { branding: null };
    const { name, accent_color } = labProfile(lab);
    const logo = fromJson(lab.files).find(({ kind }) => kind === "logo");
    const target = logo && ({ labId: lab.id, kind: "lab_file", fileId: logo.id, shared: true } as const);
    return { branding: { name, accent_color, logo_url: target ? links.file(target, "logo") : null } };
  },
});
