#pragma once

#include "ui/pages/page.h"

namespace lrlab::ui {

/// The window's tabs, in their order. The View menu, its shortcuts and the lessons go by this list.
std::vector<PageEntry> pageList();

} // namespace lrlab::ui
