#pragma once

#include "ui/document/document.h"
#include "ui/lab/lab.h"
#include "ui/plotting/plot_parts.h"

namespace lrlab::ui {

/// Shades the values that the range test found good for the selected group, if it speaks of this channel.
void paintGoodRange(QPainter& painter, const QCPAxisRect* lane, const Document& document, const Lab& lab,
                    Channel channel);

} // namespace lrlab::ui
