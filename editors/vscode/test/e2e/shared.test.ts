/** Starting VS Code takes longer than most tests, so these take turns in one. Each file also runs alone. */
import "./shared/search";
import "./shared/keptResults";
import "./shared/preview";
import "./shared/identifiers";
import "./shared/pasting";
import "./shared/workspaceGraph";
import "./shared/kotlin";
import "./shared/libraries";
import "./shared/roots";
import "./shared/settings";
import "./shared/server";
