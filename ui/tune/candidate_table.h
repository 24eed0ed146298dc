#pragma once

#include "core/tuning/tuning.h"

#include <QTableWidget>

namespace lrlab::ui {

/// A tuning's designs, best first, each with its curve and a link that adopts it.
class CandidateTable : public QTableWidget {
    Q_OBJECT
public:
    enum Column : std::uint8_t { Name, Peak, Loss, Seeds, Adopt, ColumnCount };

    explicit CandidateTable(QWidget* parent = nullptr);

    /// Null for none. It keeps the selection on its design.
    void setTuning(const Tuning* tuning);
    /// By row.
    const std::vector<TuneDesign>& designs() const { return designs_; }
    std::optional<std::size_t> selected() const;

signals:
    void adoptionWanted(std::size_t candidate);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void fillRow(int row, const Tuning& tuning);

    std::vector<TuneDesign> designs_;
};

} // namespace lrlab::ui
