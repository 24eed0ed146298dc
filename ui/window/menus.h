#pragma once

class QMenu;

namespace lrlab::ui {

struct WindowParts;

void addEditMenu(WindowParts& parts);
/// An entry for each tab, and the two that go round them.
void addPageCommands(QMenu* menu, WindowParts& parts);
void addThemeCommands(QMenu* menu);
void addHelpMenu(WindowParts& parts);

} // namespace lrlab::ui
