import { execFileSync, spawnSync } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { sha256Of } from "../../src/platform/files/digest.ts";
import { IS_BUILT } from "../support/program.ts";

// The script runs under a prefix with the real program. Whatever would change the machine or fetch from the
// network is a stand-in that notes its call.
describe.skipIf(process.platform !== "linux" || !IS_BUILT)("the install script", () => {
  const folder = mkdtempSync(join(tmpdir(), "assay-install-"));
  const at = (...names: string[]) => join(folder, ...names);
  const script = (path: string, text: string) =>
    writeFileSync(at(path), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  afterAll(() => rmSync(folder, { recursive: true }));

  beforeAll(() => {
    for (const name of ["bin", "node/bin"]) mkdirSync(at(name), { recursive: true });
    for (const name of ["apt-get", "useradd", "chown", "systemctl"])
      script(`bin/${name}`, `echo ${name} "$@" >> ${at("calls")}`);
    script("bin/id", '[ "$1" = -u ] && echo 1000');
    script("bin/dpkg", "echo amd64");
    symlinkSync(process.execPath, at("node/bin/node"));
    script("node/bin/npm", `[ "$1" != ci ] || ln -s ${process.cwd()}/dist .`);
    execFileSync("tar", ["-czf", "node.tar.gz", "node"], { cwd: folder });
    const sums = `${sha256Of(readFileSync(at("node.tar.gz")))}  node-v24.0.0-linux-x64.tar.gz`;
    script("bin/curl", `case "$*" in *SHASUMS*) echo "${sums}";; *.tar.gz) cat ${at("node.tar.gz")};; esac`);
  });

  function install(prefix: string, args: string[], input = "") {
    const env = { PATH: `${at("bin")}:${process.env.PATH}`, INSTALL_PREFIX: at(prefix) };
    return spawnSync(join("deploy", "install.sh"), args, { env, input, encoding: "utf8" });
  }

  test("sets up the service and Caddy, asks again after a wrong answer, and prints the admin's link", () => {
    const answers = [
      "My Lab",
      "ABC",
      "Denver",
      "My Lab",
      "ABC",
      "America/Denver",
      "An Admin",
      "admin@lab.example",
    ];
    const { status, stdout, stderr } = install("one", ["lims.lab.example"], `${answers.join("\n")}\n`);
    expect([status, stderr]).toEqual([0, expect.stringContaining("--time-zone")]);
    expect(stdout).toContain("https://lims.lab.example/set-password#");
    expect(readFileSync(at("one/etc/caddy/assay.caddy"), "utf8")).toMatch(/^lims\.lab\.example \{/);
    expect(readFileSync(at("calls"), "utf8")).toContain("systemctl enable --now assay caddy");
    expect(statSync(at("one/etc/assay.env")).mode & 0o007).toBe(0);
  });

  test("run again, backs up with the service's settings and upgrades, but keeps its domain", () => {
    const passphrase = `ASSAY_BACKUP_PASSPHRASE="a #1 $ecret phrase"\n`;
    writeFileSync(at("one/etc/assay.env"), passphrase, { flag: "a" });
    expect(install("one", ["lims.lab.example"])).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^Backed up/),
    });
    expect(readdirSync(at("one/opt")).sort()).toEqual(["assay", "assay.old"]);
    expect(readFileSync(at("one/etc/caddy/Caddyfile"), "utf8").trim()).toBe("import assay.caddy");
    expect(install("one", ["lims.lab"]).stderr).toContain("names another address");

    mkdirSync(at("two/etc"), { recursive: true });
    // As it is typed again, in another editor.
    const typed = "ASSAY_BACKUP_PASSPHRASE=a slip\r\nASSAY_BACKUP_PASSPHRASE = a #1 $ecret phrase \r\n";
    writeFileSync(at("two/etc/assay.env"), `${typed}ASSAY_DATA=${at("two/elsewhere")}`);
    const restored = install("two", ["lims.lab.example", at("one/var/lib/assay/backups")]);
    expect(restored).toMatchObject({ status: 0, stdout: expect.stringContaining("confirm-restore 1") });
    expect(readdirSync(at("two/elsewhere"))).toContain("assay.sqlite");
    expect(readFileSync(at("calls"), "utf8")).toContain(`chown -f assay ${at("one/var/lib/assay/backups")}`);
  });

  test("asked to restore over a lab, leaves it running and says what to do", () => {
    writeFileSync(at("calls"), "");
    expect(install("one", ["lims.lab.example", at("one/var/lib/assay/backups")])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/not empty.*\n.*sudo mv/),
    });
    expect(readFileSync(at("calls"), "utf8")).not.toContain("systemctl");
  });
});
