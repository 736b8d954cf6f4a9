/** The filters by type, test, verdict and date, with the values that `seedLargeLab` makes common, rare and absent. */
export const FACETS: Record<string, Record<string, string>> = {
  "a common type": { type_id: "1" },
  "a rare type": { type_id: "4" },
  "a type that none has": { type_id: "31" },
  "a common test": { test_type_id: "7" },
  "a rare test": { test_type_id: "2" },
  "a test that none has": { test_type_id: "3" },
  "a verdict": { verdict: "failed" },
  "a verdict that none has": { verdict: "completed" },
  "a rare type and a common test": { type_id: "4", test_type_id: "7" },
  "receipt since long ago": { received_from: "2000-01-01" },
  "receipt on an early day": { received_from: "2016-01-02", received_to: "2016-01-02" },
  "receipt in an early week": { received_from: "2016-01-01", received_to: "2016-01-07" },
  "receipt in a past year": { received_from: "2016-01-01", received_to: "2016-12-31" },
  "publication since long ago": { published_from: "2000-01-01" },
  "publication in a year that none has": { published_from: "2001-01-01", published_to: "2001-12-31" },
};
