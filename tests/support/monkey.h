#pragma once

#include "tests/support/window_driver.h"

#include <QRandomGenerator>

namespace lrlab::test {

/// Works the window at random, with mouse and keys. It opens no file and starts no program but the engine.
class Monkey {
public:
    Monkey(WindowDriver& app, quint32 seed);

    void act();
    /// Closes what it has opened.
    void leave();
    /// How often it has done each sort of thing.
    const QMap<QString, int>& tally() const { return tally_; }

private:
    int below(qsizetype limit) { return random_.bounded(static_cast<int>(std::max<qsizetype>(limit, 1))); }
    template <class Item> Item anyOf(const QList<Item>& items) { return items.at(below(items.size())); }
    QPoint pointIn(const QWidget* widget) { return {below(widget->width()), below(widget->height())}; }

    void pressShortcut();
    void dragHandle();
    void useControl(QWidget* window);
    void usePopup(QWidget* popup);
    void typeInto(QWidget* field);
    void poke(QWidget* area);

    WindowDriver& app_;
    QRandomGenerator random_;
    QMap<QString, int> tally_;
    QTimer doorman_;
};

} // namespace lrlab::test
