#pragma once

#include <QFontMetrics>
#include <QStringList>

namespace lrlab::ui {

/// A dotted name, such as a layer's, cut to the width. The parts that go first are those that it needs least
/// to be told from the others of `all`, and numbers stay.
QString shortenedAmong(const QString& name, const QStringList& all, const QFontMetrics& metrics, int width);

} // namespace lrlab::ui
