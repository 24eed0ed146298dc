#pragma once

#include "core/data/data_source.h"

#include <QWidget>

class QLabel;
class QListWidget;
class QPlainTextEdit;
class QTableWidget;

namespace lrlab::ui {

/// Shows how data was read: its size, columns, classes, sample images and notices.
class DataPreview : public QWidget {
    Q_OBJECT
public:
    explicit DataPreview(QWidget* parent = nullptr);

    /// With `correctable`, each column has a menu of what to read it as.
    void present(const Inspection& inspection, bool correctable);

signals:
    /// `use` is `number`, `category`, `target` or `ignored`.
    void columnChanged(const QString& column, const QString& use);

private:
    void showColumns(const Inspection& inspection, bool correctable);

    QLabel* summary_;
    QLabel* format_;
    QTableWidget* columns_;
    QListWidget* samples_;
    QPlainTextEdit* excerpt_;
    QLabel* classes_;
    QPlainTextEdit* notices_;
};

/// Such as `150 rows · 4 inputs · 3 classes`.
QString sizeText(const DataInfo& info);

} // namespace lrlab::ui
