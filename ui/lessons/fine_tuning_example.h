#pragma once

#include "ui/document/document.h"
#include "ui/lab/lab.h"

namespace lrlab::ui {

/// Trains the designs in resources/examples/fine-tuning one after another: the first from scratch, and the
/// others from its weights. Stopping a run, or starting another, ends it.
class FineTuningExample : public QObject {
    Q_OBJECT
public:
    FineTuningExample(Document& document, Lab& lab, QObject* parent);

    /// The design that the document must hold when `begin` is called.
    static QString firstDesign();
    void begin();

signals:
    void narrated(const QString& text);
    void problem(const QString& message);

private:
    void train(const PlanPtr& plan);
    void advance();

    Document& document_;
    Lab& lab_;
    std::size_t part_ = 0;
    /// The run that it waits for; 0 when it is not under way.
    int run_ = 0;
    std::filesystem::path weights_;
    QStringList results_;
};

} // namespace lrlab::ui
