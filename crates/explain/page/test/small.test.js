// Every test of the small levels, in one browser, as starting one takes longer than most tests.

import "./choice.test.js";
import "./light.test.js";
import "./limits.test.js";
import "./order.test.js";
import "./plan.test.js";
import "./tabs.test.js";
import "./vis.test.js";
