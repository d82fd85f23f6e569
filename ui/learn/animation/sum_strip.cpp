#include "ui/learn/animation/sum_strip.h"

#include "ui/learn/animation/tile_painter.h"
#include "ui/scenes/draw.h"

namespace matlens::learn {
namespace {

constexpr double chipHeight = 36;
constexpr double flightBeats = 1.8;  // Above 1, so that a pair leaves before the last has landed.
constexpr double lit = 0.55;

QRectF partWay(const QRectF& from, const QRectF& to, double amount) {
  return {from.topLeft() * (1 - amount) + to.topLeft() * amount,
          from.size() * (1 - amount) + to.size() * amount};
}

}  // namespace

SumStrip::SumStrip(const TileSet& tileSet, const Spot& out) : tileSet_(tileSet), out_(out) {
  const auto word = [&](const QString& text) { pieces_.push_back({text, std::nullopt, beats_}); };
  const auto number = [&](const Spot& spot) {
    pieces_.push_back({tileSet.tiles()[spot.tile].text(spot.row, spot.column), spot, beats_});
  };
  const bool scaled = tileSet.problem().alpha != 1.0;
  word(tileSet.nameOf(out) + " =");
  if (scaled) word(shortText(tileSet.problem().alpha, 0) + " × (");
  const int a = tileSet.partner(out.tile, Matrix::A);
  const Excerpt& terms = tileSet.tiles()[a].columns;
  for (int term = 0; term < std::ssize(terms); ++term, ++beats_) {
    if (term > 0) word("+");
    if (terms[term] == omitted) {
      word(tr("%L1 more").arg(tileSet.plan().depth - std::ssize(terms) + 1));
      continue;
    }
    number({a, out.row, term});
    word("·");
    number({tileSet.partner(out.tile, Matrix::B), term, out.column});
  }
  if (scaled) word(")");
  if (tileSet.problem().readsAddend()) word(tileSet.addendText(out));
  if (tileSet.tiles()[out.tile].text(out.row, out.column).isEmpty()) return;
  word("=");
  number(out);
}

QString SumStrip::text() const {
  QStringList words;
  for (const Piece& piece : pieces_) words.append(piece.text);
  return words.join(' ');
}

void SumStrip::paint(QPainter& painter, const QRectF& box,
                     const std::vector<std::optional<Pose>>& poses, double progress) const {
  std::vector<double> widths;
  double total = 0;
  for (const Piece& piece : pieces_) {
    const double text = textWidth(textFont(16), piece.text);
    total += widths.emplace_back(piece.cell ? std::max(text + 12, chipHeight)
                                            : text + (piece.text == "·" ? 8 : 18));
  }
  const double scale = std::min(1.0, box.width() / total);
  const QFont font = textFont(std::max(1, static_cast<int>(16 * scale)));
  // The last beats are for the total to appear, to be read, and to fly.
  const double now = progress * (beats_ + 2 + flightBeats);
  const double opacity = painter.opacity();
  double x = box.center().x() - total * scale / 2;
  for (size_t i = 0; i < pieces_.size(); x += widths[i++] * scale) {
    const auto& [text, cell, beat] = pieces_[i];
    const QRectF place(x, box.center().y() - chipHeight * scale / 2, widths[i] * scale,
                       chipHeight * scale);
    const double appeared = i == 0 ? eased(now) : eased(now - beat - flightBeats + 1);
    painter.setOpacity(opacity * appeared);
    if (!cell) {
      drawLine(painter, place, text, font, i == 0 ? theme().text : theme().muted, Qt::AlignHCenter);
      continue;
    }
    const QColor fill = colourOf(tileSet_, cell->tile, lit);
    const QRectF home =
        poses[cell->tile] ? poses[cell->tile]->rectOf(cell->row, cell->column) : place;
    if (*cell == out_) {
      paintChip(painter, place, text, fill);
      const double flown = eased((now - beats_ - 2) / flightBeats);
      if (flown > 0 && flown < 1) paintChip(painter, partWay(place, home, flown), text, fill);
    } else if (now > beat) {
      painter.setOpacity(opacity);
      paintChip(painter, partWay(home, place, eased((now - beat) / flightBeats)), text, fill);
    }
  }
  painter.setOpacity(opacity);
}

}  // namespace matlens::learn
