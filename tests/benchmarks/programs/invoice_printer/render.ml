open Invoice

let date (year, month, day) = Printf.sprintf "%04d-%02d-%02d" year month day

let text out t =
  Printf.bprintf out "Invoice %06d for %s, %s\n" t.number t.customer (date t.date);
  t.items |> List.iteri (fun i item ->
      Printf.bprintf out "%2d. %-30s %3d x %8.2f\n" (i + 1) item.description item.quantity item.price);
  Printf.bprintf out "%s\nTotal %.2f\n" (String.make 48 '-') (total t)

let escaped out =
  String.iter (function
    | '<' -> Buffer.add_string out "&lt;"
    | '>' -> Buffer.add_string out "&gt;"
    | '&' -> Buffer.add_string out "&amp;"
    | c -> Buffer.add_char out c)

let html out t =
  Printf.bprintf out "<table id=\"i%x\">" t.number;
  t.items |> List.iter (fun item ->
      Printf.bprintf out "<tr><td>%a</td><td>%d</td></tr>" escaped item.description item.quantity);
  Buffer.add_string out "</table>\n"

let log_line t = Printf.sprintf "[%s] customer=%S items=%d" (date t.date) t.customer (List.length t.items)
let pp_item ppf item = Format.fprintf ppf "@[<2>{ item =@ %s;@ count =@ %d }@]" item.description item.quantity

let pp ppf t =
  let pp_sep ppf () = Format.fprintf ppf ";@ " in
  Format.fprintf ppf "@[<v 2>invoice %d:@,@[<hov 1>[%a]@]@]" t.number (Format.pp_print_list ~pp_sep pp_item) t.items
