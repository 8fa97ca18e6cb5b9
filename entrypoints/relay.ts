import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { startRelay } from '../lib/page/relay/start';

// Not a WXT content script, which would announce itself to the page. `modules/page-scripts/` declares it.
export default defineUnlistedScript(startRelay);
