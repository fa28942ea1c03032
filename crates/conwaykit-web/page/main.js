// Starts each part of the explorer. The page holds no Life: the server's engines compute every cell.

import { startActions } from "./actions.js";
import { startEditing } from "./editing.js";
import { startFeed } from "./feed.js";
import { startFiles } from "./files.js";
import { startGallery } from "./gallery.js";
import { addIcons } from "./icons.js";
import { startInspect } from "./inspect.js";
import { showError } from "./notices.js";
import { startPainter } from "./painter.js";
import { startPlot } from "./plot.js";
import { startPointer } from "./pointer.js";
import { startRiddle } from "./riddle.js";
import { startSidebar } from "./sidebar.js";
import { startSlices } from "./slices.js";
import { startTheme } from "./theme.js";
import { startTransport } from "./transport.js";
import { startViewport } from "./viewport.js";
import { startWorld } from "./world.js";

addIcons();
startTransport();
startPointer();
startEditing();
startFiles();
startWorld();
startInspect();
startSlices();
startSidebar();
startViewport();
startTheme();
startActions();
startPainter();
startPlot();
Promise.all([startFeed(), startGallery(), startRiddle()]).catch(showError);
