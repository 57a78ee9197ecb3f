/**
 * The personal ids that `stdnum` can check. Each entry has the id's module in `stdnum`, its English
 * name, and then the abbreviations and local names that people use. `stdnum` has many of these
 * names too, but reading them there would load the rules of every country into every thread.
 */
export const NATIONAL_ID_NAMES = `
ad.nrt: Andorra Tax Register Number, NRT, Número de Registre Tributari
ai.tin: Anguilla Tax Identification Number, TIN
al.nipt: Albanian VAT Number, NIPT, Numri i Identifikimit për Personin e Tatueshëm
ao.nif: Angola Tax Identification Number, NIF, Número de Identificação Fiscal
ao.bi: Angola Identity Card, BI, Bilhete de Identidade
ar.cuit: Argentinian VAT Number, CUIT, Código Único de Identificación Tributaria, CUIL
ar.dni: Argentinian National Identity Document, DNI, Documento Nacional de Identidad
at.tin: Austrian Tax Identification Number, TIN, Abgabenkontonummer
at.vnr: Austrian Social Security Number, VSNR, Versicherungsnummer, Sozialversicherungsnummer,
  SV-Nummer, SV-Nr
au.tfn: Australian Tax File Number, TFN, Tax File Number
az.pin: Azerbaijani Personal Identification Number, PIN, Fərdi İdentifikasiya Nömrəsidir, FIN
az.tin: Azerbaijani Tax Identification Number, VÖEN, Vergi Identifikasiya Nömrəsi
ba.jmbg: Bosnia Unique Master Citizen Number, JMBG, Jedinstveni matični broj građana
be.bis: Belgian Number for Foreigners, BIS, Numéro BIS
be.insz: Belgian Social Security Identification Number, INSZ, NISS,
  Identificatienummer van de Sociale Zekerheid
be.nn: Belgian National Number, NN, RN, Numéro National, rijksregisternummer, registre national,
  national register number
bg.egn: Bulgarian Personal Identity Codes, ЕГН, EGN, Единен граждански номер
bg.pnf: Bulgarian Number of a Foreigner, PNF, ЛНЧ, Личен номер на чужденец
bg.vat: Bulgarian VAT Number, ДДС номер, Идентификационен номер по ДДС
bo.ci: Bolivian National Identity Card, CI, Cédula de Identidad
br.cpf: Brazilian National Identifier, CPF, Cadastro de Pessoas Físicas
by.unp: Belarus VAT Number, УНП, UNP, Учетный номер плательщика
bz.tin: Belize Tax Identification Number, TIN, Tax Identification Number
ca.sin: Canadian Social Insurance Number, SIN, Social Insurance Number, NAS,
  numéro d'assurance sociale
ca.bc_bhn: British Columbia Personal Health Number, PHN, personal health number
ch.ssn: Swiss Social Security Number, SSN, Sozialversicherungsnummer, AHV, AVS
cl.run: Chilean National Identification Number, RUN, Rol Único Nacional
cl.rut: Chilean National Tax Number, RUT, Rol Único Tributario
cn.ric: Chinese Resident Identity Card Number, RIC, 居民身份证, 身份号码
co.nit: Colombian Tax Identification Number, NIT, Número de Identificación Tributaria
cr.cpf: Costa Rica Physical Person ID Number, CPF, Cédula de Persona Física
cr.cr: Costa Rica Foreigners ID Number, CR, Cédula de Residencia
cu.ni: Cuban Identity Card Number, NI, Número de Identidad
cz.rc: Czech Birth Number, RČ, Rodné číslo
de.idnr: German Personal Tax Number, IdNr, Steuerliche Identifikationsnummer, Steuer-ID, Steuer-IdNr,
  Steueridentifikationsnummer, Identifikationsnummer, Steuernummer, TIN
de.pwnr: German Personalausweisnummer, PwNr, Personalausweisnummer
de.stnr: German Tax Number, St.-Nr., Steuernummer
de.svnr: German Pension Insurance Number, SVNR, Sozialversicherungsnummer, Rentenversicherungsnummer,
  Versicherungsnummer, SV-Nummer, SV-Nr, RVNR
dk.cpr: Danish Citizen Number, CPR, Personnummer
do.cedula: Dominican Republic National Identification Number, Cedula
ec.ci: Ecuadorian Personal Identity Code, CI, Cédula de Identidad, cédula
ee.ik: Estonian Personal ID Number, IK, Isikukood
es.dni: Spanish Personal Identity Code, DNI, Documento Nacional de Identidad
es.nie: Spanish Foreign Number, NIE, Número de Identificación de Extranjero
es.nif: Spanish VAT Number, NIF, Número de Identificación Fiscal
es.nss: Spanish Social Security Number, NSS, Número de Seguridad Social, seguridad social, NUSS
fi.hetu: Finnish Personal Identity Code, HETU, Henkilötunnus, henkilötunnuksen, henkilötunnukseni,
  personbeteckning, sotu
fr.nif: French Tax Identification Number, NIF, Numéro d'Immatriculation Fiscale, numéro fiscal, SPI
fr.nir: French Personal Identification Number, NIR, Numéro d'Inscription au RNIPP, sécurité sociale,
  sécu, INSEE, carte vitale, NSS, social security number
gb.nino: United Kingdom National Insurance Number, NINO, National Insurance Number, NI
gb.utr: United Kingdom Unique Taxpayer Reference, UTR, Unique Taxpayer Reference
gh.tin: Taxpayer Identification Number, TIN
gr.amka: Greek Social Security Number, AMKA, Αριθμός Μητρώου Κοινωνικής Ασφάλισης, ΑΜΚΑ
gr.vat: Greek VAT Number, ΑΦΜ, Αριθμός Φορολογικού Μητρώου, AFM
gt.cui: Guatemala Identity Number, CUI, Código Único de Identificación, DPI
gt.nit: Guatemala Tax Number, NIT, Número de Identificación Tributaria
hk.hkid: Hong Kong Identity Card Number, HKID, 香港身份證
hr.oib: Croatian Personal Identification Number, OIB, Osobni Identifikacijski Broj
hu.anum: Hungarian VAT Number, ANUM, Közösségi Adószám
id.npwp: Indonesian VAT Number, NPWP, Nomor Pokok Wajib Pajak
ie.pps: Irish Personal Number, PPS, Personal Public Service Number, PPSN
il.idnr: Israeli Identity Number, Mispar Zehut, מספר זהות, teudat zehut, תעודת זהות, ת.ז, ת"ז
in.aadhaar: Indian Digital Resident Personal Identity Number, Aadhaar, Aadhar, Adhaar, UIDAI, आधार
in.pan: Indian Income Tax Identifier, PAN, Permanent Account Number
in.vid: Indian Personal Virtual Identity Number, Aadhaar VID
in.epic: Electoral Photo Identity Card, EPIC, voter ID
is.kennitala: Icelandic Identity Code, Kennitala
it.codicefiscale: Italian Tax Code, CF, Codice Fiscale
li.peid: Liechtenstein Tax Code, PEID, Personenidentifikationsnummer
lt.asmens: Lithuanian Personal Code, Asmens Kodas
lv.pvn: Latvian VAT Number, PVN, Pievienotās Vērtības Nodokļa, personas kods
ke.pin: Personal Identification Number, PIN
kr.rrn: South Korean Resident Registration Number, RRN, 주민등록번호, 주민번호
me.jmbg: Montenegrin Unique Master Citizen Number, ЈМБГ, Јединствени матични број грађана
mk.jmbg: Macedonian Unique Master Citizen Number, ЕМБГ, Единствен матичен број на граѓанинот
mu.nid: Mauritian National Identifier, NID, National Identifier
mx.curp: Mexican Personal Identification, CURP, Clave Única de Registro de Población
mx.rfc: Mexican Tax Number, RFC, Registro Federal de Contribuyentes
my.nric: Malaysian National Registration Identity Card Number, NRIC,
  National Registration Identity Card Number, MyKad, IC, kad pengenalan
mz.nuit: Mozambican Tax Identification Number, NUIT, Número Único de Identificação Tributária
mz.bi: Mozambican National Identity Document, BI, Bilhete de Identidade
nl.bsn: Dutch Citizen Identification Number, BSN, Burgerservicenummer, sofinummer,
  citizen service number
nl.onderwijsnummer: Dutch Student Identification Number, Onderwijsnummer
no.fodselsnummer: Norwegian National Identity Number, Fødselsnummer, personnummer,
  fnr, D-nummer
nz.ird: Inland Revenue Department Number, IRD, Te Tari Taake
pe.ce: Peruvian ID Card for Foreigners, CE, Carné de Extranjería
pe.cui: Peruvian Personal Identification Card, CUI, Cédula Única de Identidad, DNI
pk.cnic: Pakistani Computerized National Identification Number, CNIC,
  Computerized National Identification Number
pk.ntn: Pakistani National Tax Number, NTN, National Tax Number
pl.nip: Polish VAT Number, NIP, Numer Identyfikacji Podatkowej
pl.pesel: Polish National Identification Number, PESEL,
  Powszechny Elektroniczny System Ewidencji Ludności
pt.cc: Portuguese Identity Number, Número de Cartão de Cidadão, Cartão de Cidadão
pt.nif: Portuguese Tax Identification Number, NIF, Número de Identificação Fiscal, contribuinte
py.ruc: Paraguay Tax Number, RUC, Registro Único del Contribuyentes
py.cedula: Paraguay CI Number, CI, Cedula de la Identidad civil
ro.cnp: Romanian Numerical Personal Code, CNP, Cod Numeric Personal
rs.jmbg: Serbian Unique Master Citizen Number, ЈМБГ, Јединствени матични број грађана, JMBG,
  matični broj
ru.inn: Russian Tax Identifier, ИНН, Идентификационный номер налогоплательщика, INN
se.personnummer: Swedish Personal Identity Number, Personnummer, personnr, pnr, samordningsnummer
si.jmbg: Slovene Unique Master Citizen Number, EMŠO, Enotna Matična Številka Občana
sk.rc: Slovak Birth Number, RC, Rodné číslo
sv.nit: El Salvador Tax Number, NIT, Número de Identificación Tributaria
th.idnr: Thai National Identity Card Number, IDNR, บัตรประจำตัวประชาชนไทย, บัตรประชาชน,
  ประจำตัวประชาชน
th.tin: Thailand Taxpayer Identification Number, TIN
tr.tckimlik: Turkish Identification Number, T.C. Kimlik, Türkiye Cumhuriyeti Kimlik Numarası, TCKN,
  TC, kimlik
tr.vkn: Turkish Tax Identification Number, VKN, Vergi Kimlik Numarası
tw.ubn: Taiwanese Business Administration Number, UBN
tw.natid: National ID Number, NATID, 中華民國國民身分證
tw.ui: UI Number, 中華民國國民身分證
ua.rntrc: Ukrainian Registration Number of the Taxpayer's Registration Card, РНОКПП,
  Реєстраційний номер облікової картки платника податків, ІПН, RNOKPP
us.ssn: U.S. Social Security Number, SSN, Social Security Number
uy.nie: Uruguayan Foreigners Identification Number, NIE, Número de Identidad de Extranjero
uy.cedula: Uruguayan Identity Card Number, CI, Cédula de Identidad, cédula
ve.rif: Venezuelan VAT Number, RIF, Registro Único de Información Fiscal
vn.mst: Vietnamese Tax Number, MST, Mã số thuế
za.tin: South African Tax Identification Number, TIN, Tax Identification Number
za.idnr: South African Identity Document Number, IDNR, Identity Document Number, ID number, ID no,
  SA ID
`;
