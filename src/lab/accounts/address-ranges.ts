import { isIP } from "node:net";
import ipaddr from "ipaddr.js";

/** The bits that come before an IPv4 address in its IPv6 form, ::ffff:a.b.c.d. */
const MAPPING_BITS = 96;

/** A range in CIDR notation, or one address. */
export function isAddressRange(text: string): boolean {
  const [address = ""] = text.split("/");
  return isIP(address) !== 0 && ipaddr.isValidCIDR(asCidr(text));
}

/** An IPv4 caller on a dual-stack socket arrives as ::ffff:a.b.c.d, so either form matches the other. */
export function isInRanges(address: string, ranges: readonly string[]): boolean {
  if (!isIP(address)) return false;
  // A link-local address ends with its interface, such as %br-0.
  const caller = ipaddr.process(address.replace(/%.*/, ""));
  return ranges.filter(isAddressRange).some((range) => {
    const [base, bits] = ipaddr.parseCIDR(asCidr(range));
    if (base instanceof ipaddr.IPv6 && base.isIPv4MappedAddress() && bits >= MAPPING_BITS)
      return caller.kind() === "ipv4" && caller.match(base.toIPv4Address(), bits - MAPPING_BITS);
    return base.kind() === caller.kind() && caller.match(base, bits);
  });
}

function asCidr(range: string): string {
  return range.includes("/") ? range : `${range}/${isIP(range) === 4 ? 32 : 128}`;
}
