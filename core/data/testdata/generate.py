"""Writes one small table of prices in each binary format, with pandas, pyarrow, openpyxl and numpy."""
import numpy as np
import pandas as pd

dates = pd.to_datetime(["2021-03-12", "2021-03-15", "2021-03-16"]).rename("date")
wide = pd.DataFrame({"000001": [10, np.nan, 12], "NA": [4, 5, 2.5]}, index=dates)
wide.rename_axis(None).to_parquet("wide.parquet")
wide.tz_localize("Asia/Shanghai").astype("float32").to_parquet("zoned.parquet", compression="zstd")
wide.to_parquet("spark.parquet", use_deprecated_int96_timestamps=True)
pd.concat({"Close": wide, "Open": 2 * wide**2}, axis=1).to_parquet("stacked.parquet")
long = wide.reset_index().melt("date", var_name="ticker", value_name="close").dropna()
long.assign(date=long.date.dt.date, ticker=long.ticker.astype("category")).to_parquet("long.parquet", row_group_size=2)
np.save("rows.npy", np.ascontiguousarray(wide))
np.save("columns.npy", np.asfortranarray(wide, dtype=">f4"))
with pd.ExcelWriter("titled.xlsx") as book:
    wide.to_excel(book, sheet_name="Prices", startrow=2)
    book.sheets["Prices"]["A1"], book.sheets["Prices"]["A8"] = "Closing prices", "Source: made up"
    long.to_excel(book, sheet_name="Long", index=False)
