module By_sku = Hashtbl.Make (Sku)

type bin = int * int

type t = {
  locations : bin list By_sku.t;
  quantities : (string * bin, int) Hashtbl.t;
  shipped : (string, int) Hashtbl.t;
}

let create () =
  { locations = By_sku.create 16; quantities = Hashtbl.create 16; shipped = Hashtbl.create 16 }

let bump table key amount =
  let current = try Hashtbl.find table key with Not_found -> 0 in
  Hashtbl.replace table key (current + amount)

let bins t sku = Option.value (By_sku.find_opt t.locations sku) ~default:[]

let receive t sku bin amount =
  let known = bins t sku in
  if not (List.mem bin known) then By_sku.replace t.locations sku (bin :: known);
  bump t.quantities (Sku.to_string sku, bin) amount

let ship t ~customer sku amount =
  let key bin = (Sku.to_string sku, bin) in
  let enough bin = Hashtbl.find t.quantities (key bin) >= amount in
  match List.find_opt enough (bins t sku) with
  | None -> false
  | Some bin ->
    bump t.quantities (key bin) (-amount);
    if Hashtbl.find t.quantities (key bin) = 0 then begin
      Hashtbl.remove t.quantities (key bin);
      By_sku.replace t.locations sku (List.filter (( <> ) bin) (bins t sku))
    end;
    bump t.shipped customer amount;
    true

let best_customers t =
  Hashtbl.fold (fun name n all -> (name, n) :: all) t.shipped []
  |> List.sort (fun (a, m) (b, n) -> compare (n, a) (m, b))
  |> List.filteri (fun i _ -> i < 5)

let occupied_bins t = Hashtbl.length t.quantities
