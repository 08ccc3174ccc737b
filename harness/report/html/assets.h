/* assets.h: the files that harness/embed.py builds into every page. */
#pragma once

extern const char html_chart_library[];
extern const char html_script[];
extern const char html_style[];
