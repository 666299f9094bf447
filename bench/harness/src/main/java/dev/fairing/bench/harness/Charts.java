package dev.fairing.bench.harness;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jfree.chart.ChartFactory;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.StandardChartTheme;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.NumberTickUnit;
import org.jfree.chart.labels.StandardCategoryItemLabelGenerator;
import org.jfree.chart.plot.DefaultDrawingSupplier;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.renderer.category.BarRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.data.category.DefaultCategoryDataset;
import org.jfree.data.xy.XYSeries;
import org.jfree.data.xy.XYSeriesCollection;

/** Draws charts into a folder. Each method returns the Markdown that shows its chart. */
record Charts(Path folder) {
    private static final int WIDTH = 860;
    private static final Color[] COLOURS = Stream.of("#0072b2", "#e69f00", "#cc79a7", "#009e73", "#d55e00")
            .map(Color::decode)
            .toArray(Color[]::new);

    /** The chart of a case's CPU, by group and then by series. */
    String cpu(Case chosen, Mode mode, Map<String, Map<String, Double>> groups) throws IOException {
        return bars(chosen.name() + "-" + mode, chosen.title(), "", "CPU µs a request; less is better", groups);
    }

    /** Figures by group, and then by series. Unless the groups have an axis, the bars lie on their sides, with their values. */
    String bars(String file, String title, String groupAxis, String axis, Map<String, Map<String, Double>> groups)
            throws IOException {
        DefaultCategoryDataset data = new DefaultCategoryDataset();
        groups.forEach((group, figures) -> figures.forEach(
                (series, value) -> data.addValue(value, series.replace("`", ""), group.replace("`", ""))));
        boolean single = data.getRowCount() == 1;
        boolean lying = single || groupAxis.isEmpty();
        JFreeChart chart = styled(ChartFactory.createBarChart(
                title,
                groupAxis,
                axis,
                data,
                lying ? PlotOrientation.HORIZONTAL : PlotOrientation.VERTICAL,
                !single,
                false,
                false));
        BarRenderer bars = (BarRenderer) chart.getCategoryPlot().getRenderer();
        bars.setItemMargin(0.05);
        bars.setDefaultItemLabelGenerator(new StandardCategoryItemLabelGenerator("{2}", numbers("#,##0")));
        bars.setDefaultItemLabelsVisible(lying);
        chart.getCategoryPlot().getRangeAxis().setUpperMargin(0.1);
        chart.getCategoryPlot().getDomainAxis().setMaximumCategoryLabelWidthRatio(lying ? 0.5f : 1);
        return save(chart, file, lying ? 100 + (10 + 18 * data.getRowCount()) * data.getColumnCount() : 360);
    }

    /** A figure for each second, on a logarithmic axis. */
    String lines(String file, String title, String axis, Map<String, List<Double>> lines) throws IOException {
        XYSeriesCollection data = new XYSeriesCollection();
        lines.forEach((name, values) -> {
            XYSeries series = new XYSeries(name);
            values.forEach(value -> series.add(series.getItemCount() + 1, value));
            data.addSeries(series);
        });
        JFreeChart chart = ChartFactory.createXYLineChart(title, "Measured second", axis, data);
        LogAxis scale = new LogAxis(axis);
        scale.setBase(2);
        scale.setTickUnit(new NumberTickUnit(1));
        scale.setNumberFormatOverride(numbers("#,##0.##"));
        chart.getXYPlot().setRangeAxis(scale);
        chart.getXYPlot().getDomainAxis().setStandardTickUnits(NumberAxis.createIntegerTickUnits());
        styled(chart);
        IntStream.range(0, lines.size())
                .forEach(i -> chart.getXYPlot().getRenderer().setSeriesStroke(i, new BasicStroke(2)));
        return save(chart, file, 360);
    }

    private static DecimalFormat numbers(String pattern) {
        return new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.ROOT));
    }

    private static JFreeChart styled(JFreeChart chart) {
        StandardChartTheme theme = new StandardChartTheme("plain");
        theme.setExtraLargeFont(new Font(Font.SANS_SERIF, Font.BOLD, 15));
        theme.setLargeFont(new Font(Font.SANS_SERIF, Font.PLAIN, 13));
        theme.setRegularFont(new Font(Font.SANS_SERIF, Font.PLAIN, 13));
        theme.setPlotBackgroundPaint(Color.WHITE);
        theme.setRangeGridlinePaint(Color.LIGHT_GRAY);
        theme.setBarPainter(new StandardBarPainter());
        theme.setDrawingSupplier(new DefaultDrawingSupplier(
                COLOURS,
                DefaultDrawingSupplier.DEFAULT_OUTLINE_PAINT_SEQUENCE,
                DefaultDrawingSupplier.DEFAULT_STROKE_SEQUENCE,
                DefaultDrawingSupplier.DEFAULT_OUTLINE_STROKE_SEQUENCE,
                DefaultDrawingSupplier.DEFAULT_SHAPE_SEQUENCE));
        theme.apply(chart);
        chart.getPlot().setOutlineVisible(false);
        return chart;
    }

    private String save(JFreeChart chart, String file, int height) throws IOException {
        ChartUtils.saveChartAsPNG(
                Files.createDirectories(folder).resolve(file + ".png").toFile(), chart, WIDTH, height);
        return "![" + chart.getTitle().getText() + "](" + folder.getFileName() + "/" + file + ".png)\n";
    }
}
