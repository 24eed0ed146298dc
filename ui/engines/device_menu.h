#pragma once

#include <QPushButton>

namespace lrlab::ui {

class Engines;

/// Says where training runs, and opens the menu of engines.
class DeviceMenu : public QPushButton {
    Q_OBJECT
public:
    explicit DeviceMenu(Engines& engines, QWidget* parent = nullptr);

private:
    QString labelOf(const QString& id) const;
    /// The label, and what became of it.
    QString entryOf(const QString& id) const;
    void refresh();
    void fillMenu();

    Engines& engines_;
};

} // namespace lrlab::ui
