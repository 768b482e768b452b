// Starts whichever page this is.

import { findSite, readData } from "./parts/page.js";
import { usePhrases } from "./parts/words.js";
import { showBriefs } from "./pages/briefs.js";
import { showChange } from "./pages/change.js";
import { showIndex } from "./pages/index.js";
import { showItem } from "./pages/item.js";

const PAGES = { index: showIndex, item: showItem, change: showChange, briefs: showBriefs };

Promise.all([readData(), findSite()]).then(([data]) => {
  usePhrases(data);
  PAGES[document.body.dataset.page](data, WORLD);
});
